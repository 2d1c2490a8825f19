"""Experience replay: Q-learning that also learns again from its past (Lin, 1992).

After each step, make Q-learning's update from it, and add it to a buffer of the last settings.replay_size
transitions. Then draw settings.replay transitions from the buffer, evenly, and make the update from each.
That number may be 0. You may draw with or without replacement, and may wait until the buffer holds that many.

q[state, action] is the table, which you change in place. q.actions(state) lists the actions of a state.
Read α, γ and ε from settings.alpha, settings.gamma and settings.epsilon.

Mark it:   qarcade check replay THIS_FILE.py
Watch it:  qarcade noisy-maze --replay 8 --agent THIS_FILE.py
"""

EXERCISE = "replay"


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
