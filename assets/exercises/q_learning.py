"""Q-learning: learn the value of acting best, while exploring (Sutton & Barto, section 6.5).

q[state, action] is the table, which you change in place. q.actions(state) lists the actions of a state.
Read α, γ and ε from settings.alpha, settings.gamma and settings.epsilon.

Mark it:   qarcade check q-learning THIS_FILE.py
Watch it:  qarcade cliff --agent THIS_FILE.py
"""

EXERCISE = "q-learning"


class Agent:
    def __init__(self, q, settings):
        self.q = q
        self.settings = settings

    def act(self, state):
        """Return an action: with chance ε any one, and otherwise one of the best, with ties at random."""
        raise NotImplementedError

    def learn(self, state, action, reward, next_state, terminated, truncated):
        """Called after each step. `terminated`: the episode ended. `truncated`: time merely ran out."""
        raise NotImplementedError
