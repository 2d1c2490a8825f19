"""SARSA: learn the value of what you really do, exploration included (Sutton & Barto, section 6.4).

The next action in your target must be the one that `act` then returns, so one of them has to remember it.

q[state, action] is the table, which you change in place. q.actions(state) lists the actions of a state.
Read α, γ and ε from settings.alpha, settings.gamma and settings.epsilon.

Mark it:   qarcade check sarsa THIS_FILE.py
Watch it:  qarcade cliff --agent THIS_FILE.py
"""

EXERCISE = "sarsa"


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
