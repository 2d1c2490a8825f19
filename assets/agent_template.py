"""My agent. Watch it with `qarcade noisy-maze --agent THIS_FILE.py`; the game reloads it when you save."""

import random


class Agent:
    def __init__(self, q, settings):
        self.q = q  # q[state][action]: the table that the game draws, plays by and saves
        self.settings = settings  # alpha, gamma and epsilon, as the sliders and flags set them

    def act(self, state):
        """Return one of the actions that are feasible here. The others have a Q of minus infinity."""
        if random.random() < self.settings.epsilon:
            return random.choice(self.q.actions(state))
        values = self.q[state].tolist()
        best = max(values)
        return random.choice([action for action, value in enumerate(values) if value == best])

    def learn(self, state, action, reward, next_state, terminated):
        """Called after every step. This is Q-learning."""
        future = 0 if terminated else max(self.q[next_state])
        target = reward + self.settings.gamma * future
        self.q[state, action] += self.settings.alpha * (target - self.q[state, action])
