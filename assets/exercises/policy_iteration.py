"""Policy iteration: evaluate a policy, improve it, and repeat (Sutton & Barto, section 4.3).

P[state][action] is a list of (probability, next_state, reward, terminated). States are 0 to len(P) - 1.
P and P[state] are dictionaries. P[state] has the feasible actions alone, which need not be 0, 1 and 2.
A terminal state has none, and is worth 0. `values` is a numpy array; you may return a list or an array.
Nothing follows an outcome that is terminated, whatever its next_state.
A policy is a list with an action for each state, and None for a terminal one. gamma is below 1.

Mark it:   qarcade check policy-iteration THIS_FILE.py
Watch it:  qarcade noisy-maze --gamma 0.9 --agent THIS_FILE.py
"""

EXERCISE = "policy-iteration"


def evaluate(P, policy, gamma):
    """Return what each state is worth under this policy, to within 0.01. Any method will do."""
    raise NotImplementedError


def greedy(P, values, gamma):
    """Return a policy that takes a best action in each state, given these values."""
    raise NotImplementedError


def solve(P, gamma):
    """Return an optimal policy, by using those two in turn."""
    raise NotImplementedError
