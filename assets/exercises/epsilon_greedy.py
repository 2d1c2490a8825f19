"""ε-greedy: explore now and then, and otherwise do what looks best (Sutton & Barto, section 2.2).

q[state, action] is the table of values, and q.actions(state) lists the actions of a state.
Read ε from settings.epsilon. When you watch it, the game does the learning.

Mark it:   qarcade check epsilon-greedy THIS_FILE.py
Watch it:  qarcade noisy-maze --agent THIS_FILE.py
"""

EXERCISE = "epsilon-greedy"


class Agent:
    def __init__(self, q, settings):
        self.q = q
        self.settings = settings

    def act(self, state):
        """Return an action: with chance ε any one, and otherwise one of the best, with ties at random."""
        raise NotImplementedError
