"""Q-learning with linear features: a few weights in place of a table (Sutton & Barto, section 9.4).

`weights` and `features` are numpy vectors of one length. The features describe taking an action in a state:
how much nearer the goal it leads, how likely it is to end in a pit, and so on. They mean the same in every
maze, so your weights are trained in one, and then tried in another that they have never seen.

Mark it:   qarcade check linear-q-learning THIS_FILE.py
Watch it:  qarcade noisy-maze --agent THIS_FILE.py
"""

EXERCISE = "linear-q-learning"


def q_value(weights, features):
    """Return Q for the state and action that have these features."""
    raise NotImplementedError


def update(weights, features, reward, next_features, terminated, alpha, gamma):
    """Return the weights after one step. `next_features` has a row for each action of the next state."""
    raise NotImplementedError
