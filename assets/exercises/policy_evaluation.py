"""Policy evaluation: one sweep towards the values of a given policy (Sutton & Barto, section 4.1).

P[state][action] is a list of (probability, next_state, reward, terminated). States are 0 to len(P) - 1.
P[state] has the feasible actions alone. A terminal state has none, and is worth 0.
Nothing follows an outcome that is terminated, whatever its next_state.
policy[state][action] is the chance that the policy takes that action there.

Mark it:   qarcade check policy-evaluation THIS_FILE.py
Watch it:  qarcade grid-world --agent THIS_FILE.py
"""

EXERCISE = "policy-evaluation"


def sweep(P, policy, values, gamma):
    """Return a new value for each state, worked out from the old `values` alone: do not sweep in place."""
    raise NotImplementedError
