"""Policy evaluation: one sweep towards the values of a given policy (Sutton & Barto, section 4.1).

P[state][action] is a list of (probability, next_state, reward, terminated). States are 0 to len(P) - 1.
P and P[state] are dictionaries. P[state] has the feasible actions alone, which need not be 0, 1 and 2.
A terminal state has none, and is worth 0. `values` is a numpy array; you may return a list or an array.
Nothing follows an outcome that is terminated, whatever its next_state.
policy[state] is a dictionary too: the chance that the policy takes each of those actions.

Mark it:   qarcade check policy-evaluation THIS_FILE.py
Watch it:  qarcade grid-world --agent THIS_FILE.py
"""

EXERCISE = "policy-evaluation"


def sweep(P, policy, values, gamma):
    """Return a new value for each state, worked out from the old `values` alone: do not sweep in place."""
    raise NotImplementedError
