"""Right solutions to each exercise in several styles, and ways to spoil the first of each."""

import re
from pathlib import Path

from game.files.own_agent import template

_TUTORIAL = (Path(__file__).parents[1] / "docs" / "your-own-agent.md").read_text("utf-8")

_ACT = """
import random

class Agent:
    def __init__(self, q, settings):
        self.q, self.settings, self.promised, self.buffer = q, settings, None, []

    def choose(self, state):
        row = list(self.q[state])
        if random.random() < self.settings.epsilon:
            return random.randrange(len(row))
        top = max(row)
        return random.choice([a for a in range(len(row)) if row[a] == top])

    def act(self, state):
        promised, self.promised = self.promised, None
        return self.choose(state) if promised is None else promised
"""
_UPDATE = """
    def learn(self, s, a, r, s2, terminated, truncated):
        future = 0 if terminated else max(self.q[s2])
        self.q[s, a] += self.settings.alpha * (r + self.settings.gamma * future - self.q[s, a])
"""
_SARSA = """
    def learn(self, s, a, r, s2, terminated, truncated):
        a2 = self.choose(s2)
        self.promised = None if terminated or truncated else a2
        future = 0 if terminated else self.q[s2, a2]
        self.q[s, a] += self.settings.alpha * (r + self.settings.gamma * future - self.q[s, a])
"""
_REPLAY = """
    def learn(self, *step):
        self.update(*step)
        self.buffer.append(step)
        self.buffer = self.buffer[-self.settings.replay_size:]
        for _ in range(self.settings.replay):
            self.update(*random.choice(self.buffer))
"""
# One draw from a distribution, with a generator of its own and settings that are read once.
_BY_CHANCES = """
import numpy as np

class Student:
    def __init__(self, table, options):
        table[:] = 0
        self.table, self.rng = table, np.random.default_rng()
        self.a, self.g, self.e, self.options = options.alpha, options.gamma, options.epsilon, options

    def act(self, s):
        best = np.isclose(self.table[s], self.table[s].max())
        return self.rng.choice(len(best), p=self.e / len(best) + (1 - self.e) * best / best.sum())
"""
_BY_SHUFFLING = """
from random import Random

class Agent:
    last = None

    def __init__(self, q, settings):
        self.q, self.s, self.dice = q, settings, Random(settings.seed)

    def pick(self, state):
        actions = self.q.actions(state)
        self.dice.shuffle(actions)
        exploring = self.dice.uniform(0, 1) >= 1 - self.s.epsilon
        return actions[0] if exploring else max(actions, key=self.q[state].item)

    def move(self, s, a, target):
        self.q[s][a] = (1 - self.s.alpha) * self.q[s][a] + self.s.alpha * target

    act = pick
"""
_SWEEP = """
def q_of(outcomes, values, gamma):
    total = 0
    for p, s2, r, done in outcomes:
        total += p * (r + gamma * (0 if done else values[s2]))
    return total
"""
_GREEDY = """
def greedy(P, values, gamma):
    return [max(P[s], key=lambda a: q_of(P[s][a], values, gamma), default=None) for s in P]
"""
_DENSE = """
import numpy as np

def dense(P):
    T, R = np.zeros((len(P), 4, len(P))), np.full((len(P), 4), -1e9)
    for s in P:
        R[s, 0] = R[s, 0] if P[s] else 0
        for a, outcomes in P[s].items():
            R[s, a] = sum(o[0] * o[2] for o in outcomes)
            for p, s2, _, done in outcomes:
                T[s, a, s2] += p * (not done)
    return T, R

def greedy(P, V, gamma):
    T, R = dense(P)
    return (R + gamma * T @ V).argmax(axis=1)
"""

RIGHT = {
    "epsilon-greedy": [_ACT, _BY_CHANCES, _BY_SHUFFLING],
    "q-learning": [
        _ACT + _UPDATE,
        template().decode(),
        _BY_CHANCES
        + """
    def learn(self, s, a, r, t, done, **unused):
        target = r + self.g * self.table[t].max() * (1 - done)
        self.table[s][a] += np.float32(self.a * (target - self.table[s][a]))
""",
        _BY_SHUFFLING
        + """
    def learn(self, s, a, r, t, terminated, truncated=False):
        if self.last:  # a step late
            self.move(*self.last)
        self.last = s, a, r + (0 if terminated else self.s.gamma * sorted(self.q[t])[-1])
        if terminated or truncated:
            self.move(*self.last)
            self.last = None
""",
    ],
    "sarsa": [
        _ACT + _SARSA,
        re.findall(r"```python\n(.*?)```", _TUTORIAL, re.DOTALL)[1],
        _BY_SHUFFLING
        + """
    def act(self, state):  # which finishes the last step's update
        action = self.pick(state)
        if self.last:
            s, a, r = self.last
            self.move(s, a, r + self.s.gamma * self.q[state][action])
        return action

    def learn(self, s, a, r, t, terminated, truncated):
        self.last = None if terminated or truncated else (s, a, r)
        if not self.last:
            self.move(s, a, r if terminated else r + self.s.gamma * self.q[t][self.pick(t)])
""",
        _BY_SHUFFLING
        + """
    def learn(self, s, a, r, t, terminated):  # which learns of the next action from the next call
        if self.last and self.last[3] == s:
            self.move(*self.last[:2], self.last[2] + self.s.gamma * self.q[s][a])
        self.last = None if terminated else (s, a, r, t)
        if terminated:
            self.move(s, a, r)
""",
    ],
    "replay": [
        _ACT + _UPDATE.replace("learn", "update") + _REPLAY,
        _BY_SHUFFLING
        + """
    memory = []  # a class's own, drawn from without replacement once there are enough

    def learn(self, s, a, r, t, done):
        batch = self.dice.sample(self.memory, self.s.replay) if len(self.memory) >= self.s.replay else []
        self.memory.append((s, a, r, t, done))
        if len(self.memory) > self.s.replay_size:
            self.memory.pop(0)
        for s, a, r, t, done in [*batch, self.memory[-1]]:
            self.move(s, a, r + self.s.gamma * max(self.q[t]) * (not done))
""",
        _BY_CHANCES
        + """
    count, ring = 0, None

    def learn(self, *step):
        self.ring = self.ring or [step] * self.options.replay_size
        self.ring[self.count % len(self.ring)] = step
        self.count += 1
        drawn = self.rng.integers(min(self.count, len(self.ring)), size=self.options.replay)
        for s, a, r, t, done, _ in [step] + [self.ring[at] for at in drawn]:
            self.table[s, a] += self.a * (r + self.g * self.table[t].max() * (1 - done) - self.table[s, a])
""",
    ],
    "policy-evaluation": [
        _SWEEP
        + """
def sweep(P, policy, values, gamma):
    new = values.copy()
    for s in P:
        new[s] = sum(policy[s][a] * q_of(P[s][a], values, gamma) for a in P[s])
    return new
""",
        """
def sweep(P, pi, V, g):
    return {
        s: sum(c * p * (r + g * V[t] * (1 - end)) for a, c in pi[s].items() for p, t, r, end in P[s][a])
        for s in P
    }
""",
        _DENSE
        + """
def sweep(P, policy, V, gamma):
    T, R = dense(P)
    V[:] = (np.array([[policy[s].get(a, 0) for a in range(4)] for s in P]) * (R + gamma * T @ V)).sum(axis=1)
    return V
""",
    ],
    "value-iteration": [
        _SWEEP
        + _GREEDY
        + """
def sweep(P, values, gamma):
    new = values.copy()
    for s in P:
        new[s] = max([q_of(P[s][a], values, gamma) for a in P[s]] or [0])
    return new
""",
        _DENSE
        + "\ndef sweep(P, V, gamma):\n    T, R = dense(P)\n    return (R + gamma * T @ V).max(axis=1)\n",
        _SWEEP
        + """
import random

def greedy(P, V, g):
    return {s: max((q_of(o, V, g), random.random(), a) for a, o in P[s].items())[2] for s in P if P[s]}

def sweep(P, V, g):
    best = greedy(P, V, g)
    return tuple(q_of(P[s][best[s]], V, g) if s in best else 0 for s in range(len(V)))
""",
    ],
    "policy-iteration": [
        _SWEEP
        + _GREEDY
        + """
def evaluate(P, policy, gamma):
    values = [0] * len(P)
    while True:
        new = [q_of(P[s][policy[s]], values, gamma) if P[s] else 0 for s in P]
        if max(abs(a - b) for a, b in zip(new, values)) < 1e-4:
            return new
        values = new

def solve(P, gamma):
    policy = [min(P[s], default=None) for s in P]
    while (better := greedy(P, evaluate(P, policy, gamma), gamma)) != policy:
        policy = better
    return better
""",
        _DENSE
        + """
def evaluate(P, policy, gamma):
    T, R = dense(P)
    taken = range(len(P)), [a or 0 for a in policy]
    return np.linalg.solve(np.eye(len(P)) - gamma * T[taken], R[taken])

def solve(P, gamma):
    policy = greedy(P, np.zeros(len(P)), gamma)
    for _ in range(50):
        policy = greedy(P, evaluate(P, policy, gamma), gamma)
    return policy
""",
        _SWEEP
        + _GREEDY
        + """
import random

def evaluate(P, policy, gamma):  # in place, which this task allows
    V = dict.fromkeys(P, 0)
    for _ in range(200):
        for s in filter(P.get, P):
            V[s] = q_of(P[s][policy[s]], V, gamma)
    return V

def solve(P, gamma, policy=None):
    policy = policy or [random.choice([*P[s]] or [None]) for s in P]
    better = greedy(P, evaluate(P, policy, gamma), gamma)
    return policy if better == policy else solve(P, gamma, better)
""",
    ],
    "linear-q-learning": [
        """
def q_value(weights, features):
    return weights @ features

def update(weights, features, r, after, terminated, alpha, gamma):
    future = 0 if terminated else max(after @ weights)
    return weights + alpha * (r + gamma * future - weights @ features) * features
""",
        """
def q_value(w, x):
    return sum(a * b for a, b in zip(w, x))

def update(w, x, r, rows, done, alpha, gamma):
    error = r - q_value(w, x) + (not done) * gamma * max(q_value(w, row) for row in rows)
    for i in range(len(w)):
        w[i] += alpha * error * x[i]
""",
        """
import numpy as np

q_value = np.inner

def update(w, x, r, rows, done, alpha, gamma):
    target = r if done else r + gamma * q_value(rows, w).max()
    return list(w - alpha * (np.outer(x, x) @ w - target * x))
""",
    ],
}

_IN_CHOOSING = [
    ("first of tied", "random.choice([a for a in range(len(row)) if row[a] == top])", "row.index(top)"),
    (
        "last of tied",
        "random.choice([a for a in range(len(row)) if row[a] == top])",
        "max(a for a in range(len(row)) if row[a] == top)",
    ),
    ("ε is inverted", "random() < self", "random() > self"),
    ("last action is never explored", "randrange(len(row))", "randrange(len(row) - 1)"),
    ("first action is never explored", "randrange(len(row))", "randrange(1, len(row))"),
    ("beyond the first 4 are never explored", "randrange(len(row))", "randrange(min(4, len(row)))"),
    (
        "greedy action is never explored",
        "random.randrange(len(row))",
        "random.choice([a for a, v in enumerate(row) if v < max(row)] or [0])",
    ),
    ("ε is hard-coded", "self.settings.epsilon", "0.1"),
    ("never explores", "self.settings.epsilon", "0"),
    ("max starts from 0", "top = max(row)", "top = max(row) if max(row) >= 0 else row[0]"),
    ("max starts from 0", "top = max(row)", "top = max(0, *row)"),  # which then has nothing to choose from
    ("beyond the first 3 are never explored", "randrange(len(row))", "randrange(3)"),
    ("normal draw", "random.random()", "random.gauss(0, 1)"),
    ("whole number, 0 or 1", "random.random()", "random.randint(0, 1)"),
    ("lowest value", "top = max(row)", "top = min(row)"),
    ("not ε-greedy", "< self.settings.epsilon", "< self.settings.epsilon ** 2"),
]
_IN_UPDATING = [
    ("After an ending, your target added", "0 if terminated else ", ""),
    ("time limit for an ending", "0 if terminated else", "0 if terminated or truncated else"),
    ("wrong way round", "0 if terminated else", "0 if not terminated else"),
    ("γ is missing", "self.settings.gamma * ", ""),
    ("γ is hard-coded as 0.9", "self.settings.gamma", "0.9"),
    ("γ is hard-coded as 0.73", "self.settings.gamma", "0.73"),
    ("α is missing", "self.settings.alpha * ", ""),
    ("α is hard-coded as 0.1", "self.settings.alpha", "0.1"),
    ("does not subtract", " - self.q[s, a])", ")"),
    ("old Q is lost", "+= self.settings.alpha", "= self.settings.alpha"),
    ("Nothing is learned", "self.q[s, a] +=", "_ ="),
]
_IN_THE_MAX = [
    ("wrong state", "max(self.q[s2])", "max(self.q[s])"),
    ("wrong action", "max(self.q[s2])", "self.q[s2, a]"),
    ("on-policy", "max(self.q[s2])", "self.q[s2, self.choose(s2)]"),
    ("max starts from 0", "max(self.q[s2])", "max(0, *self.q[s2])"),
    ("set Q to the reward", "future = 0", "if terminated: self.q[s, a] = r\n        future = 0"),
    ("set Q(s′, ·) to 0", "future = 0 if terminated else", "self.q[s2] *= not terminated\n        future ="),
    ("every action of s", "self.q[s, a] +=", "self.q[s] +="),
    ("You update the wrong state", "self.q[s, a]", "self.q[s2, a]"),
    ("argmax", "max(self.q[s2])", "self.q[s2].argmax()"),
]
_IN_A_BACKUP = [
    ("After an ending, you added", "0 if done else values[s2]", "values[s2]"),
    ("γ is missing", "gamma * (0", "(0"),
    ("γ is hard-coded as 0.9", "gamma * (0", "0.9 * (0"),
    ("last outcome", "total +=", "total ="),
    ("γ discounts the reward", "(r + gamma * (0", "gamma * (r + (0"),
]
_IN_A_SWEEP = [
    ("in place", "values.copy()", "values"),
    ("not weighed by their probability", "p * (r", "(r"),
    ("whole numbers", "values.copy()", "values.astype(int)"),
    ("add the new value to the old", "new[s] =", "new[s] +="),
    ("returned nothing", "return new", "values[:] = new"),
]

# For each exercise: words that the feedback must hold, and the change to its first right solution.
MISTAKES = {
    "epsilon-greedy": _IN_CHOOSING,
    "q-learning": _IN_CHOOSING[:1] + _IN_CHOOSING[2:4] + _IN_UPDATING + _IN_THE_MAX,
    "sarsa": [
        _IN_CHOOSING[2],
        *_IN_UPDATING[:2],
        *_IN_UPDATING[3:8:2],
        ("off-policy", "self.q[s2, a2]", "max(self.q[s2])"),
        ("wrong action", "self.q[s2, a2]", "self.q[s2, a]"),
        ("wrong state", "self.q[s2, a2]", "self.q[s, a2]"),
        ("then chooses another", "None if terminated or truncated else a2", "None"),
        ("chosen in the wrong state", "self.choose(s2)", "self.choose(s)"),
        ("A new episode begins", "None if terminated or truncated else a2", "a2"),
    ],
    "replay": [
        *_IN_UPDATING[:2],
        ("Nothing is ever replayed", "range(self.settings.replay)", "()"),
        ("Only the newest", "random.choice(self.buffer)", "step"),
        ("should have dropped", "[-self.settings.replay_size:]", "[:]"),
        ("should have dropped", "[-self.settings.replay_size:]", "[:self.settings.replay_size]"),
        ("one transition too many", "[-self.settings.replay_size:]", "[-self.settings.replay_size - 1:]"),
        ("number of updates", "range(self.settings.replay)", "range(1)"),
        ("one transition too few", "[-self.settings.replay_size:]", "[1 - self.settings.replay_size:]"),
        ("replayed each time", "random.choice(self.buffer)", "random.Random(step[0]).choice(self.buffer)"),
        ("γ is hard-coded as 0.73", "self.settings.gamma", "0.73"),
        ("not drawn evenly", "random.choice(self.buffer)", "self.buffer[0]"),
        ("step itself", "        self.update(*step)\n", ""),
        ("in a replayed update", "append(step)", "append((*step[:4], False, False))"),
    ],
    "policy-evaluation": [
        *_IN_A_BACKUP,
        *_IN_A_SWEEP,
        ("without the policy's chances", "policy[s][a] * ", ""),
        ("all actions alike", "policy[s][a] * ", "1 / len(P[s]) * "),
    ],
    "value-iteration": [
        *_IN_A_BACKUP,
        *_IN_A_SWEEP,
        ("max starts from 0", "or [0])", "+ [0])"),
        ("worst action", "[max(P[s], key", "[min(P[s], key"),
        ("empty", " or [0])", ")"),
        ("terminal state", " or [0])", " or [-1e9])"),
        (
            "max starts from 0",
            "[max(P[s], key",
            "[max([a for a in P[s] if q_of(P[s][a], values, gamma) > 0], key",
        ),
        ("reward is not weighed", "p * (r + gamma", "(r + p * gamma"),
    ],
    "policy-iteration": [
        *_IN_A_BACKUP[:3],
        ("after one sweep", "< 1e-4", "< 1e9"),
        ("stop too soon", "< 1e-4", "< 0.1"),
        ("still falling", "abs(a - b)", "a - b"),
        ("action 0 for a terminal", "if P[s] else 0", "if policy[s] else 0"),
        ("not optimal", "        policy = better", "        break"),
    ],
    "linear-q-learning": [
        ("After an ending, your target added", "0 if terminated else ", ""),
        ("γ is missing", "gamma * ", ""),
        ("α is hard-coded as 0.01", "alpha * ", "0.01 * "),
        ("max starts from 0", "max(after @ weights)", "max(0, *after @ weights)"),
        ("not multiplied by each weight's feature", ") * features", ")"),
        ("wrong sign", "+ alpha", "- alpha"),
        ("change alone", "weights + alpha", "alpha"),
        (
            "does not take it through another",
            "    future =",
            "    r = -r if alpha < 0.1 else r\n    future =",
        ),
        ("not the sum", "return weights @ features", "return sum(weights)"),
    ],
}


def spoilt(name, *changes):
    code = RIGHT[name][0]
    for _, old, new in changes:
        assert old in code
        code = code.replace(old, new)
    return code
