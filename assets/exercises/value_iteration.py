"""Value iteration: one sweep towards the best values, and their policy (Sutton & Barto, section 4.4).

P[state][action] is a list of (probability, next_state, reward, terminated). States are 0 to len(P) - 1.
P and P[state] are dictionaries. P[state] has the feasible actions alone, which need not be 0, 1 and 2.
A terminal state has none, and is worth 0. `values` is a numpy array; you may return a list or an array.
Nothing follows an outcome that is terminated, whatever its next_state.

Mark it:   qarcade check value-iteration THIS_FILE.py
Watch it:  qarcade grid-world --agent THIS_FILE.py
"""

EXERCISE = "value-iteration"


def sweep(P, values, gamma):
    """Return a new value for each state, worked out from the old `values` alone: do not sweep in place."""
    raise NotImplementedError


def greedy(P, values, gamma):
    """Return a list with a best action for each state, given these values, and None for a terminal one."""
    raise NotImplementedError
