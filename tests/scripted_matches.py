"""Whole matches, played by scripts: one that does nothing, one that acts at random, and one with skill."""

from collections import deque

import numpy as np

from game.play.matches.referee import Referee
from tests.racing import KEYS
from tests.scripted_players import REACTION_SECONDS, late_player

_STICK = [(horizontal, vertical) for vertical in (0, -1, 1) for horizontal in (0, -1, 1)]


def idle(match, rng):
    return lambda: None


def at_random(match, rng):
    problem = match.world.problem
    if not problem:
        return lambda: int(rng.integers(len(match.world.actions)))
    return lambda: int(rng.choice(problem.feasible_actions(problem.state_of(match.you.observation))))


def skilled(match, rng):
    """A reaction time late in real time. In turns it knows the way, but guesses one move in twenty."""
    if match.world.real_time:
        return _balancer(match)
    if match.secret and match.level.title == "Secret maze":
        return _explorer(match, rng)
    problem, exact, guess = match.world.problem, Referee(match.level).exact, at_random(match, rng)
    return lambda: (
        guess() if rng.random() < 0.05 else int(exact[problem.state_of(match.you.observation)].argmax())
    )


def _balancer(match):
    players = {}
    return lambda: players.setdefault(match.round, late_player(match.world, match.pace))(match.you.env)


def _explorer(match, rng):
    """It knows only what the screen shows, and tries the nearest unknown cell until it has seen the goal."""
    rows, columns = match.level.shape

    def choose():
        known = {cell: match.level.symbol(cell) for cell in match.snapshot().panes[0].revealed}
        found, ways = "G" in known.values(), {match.you.pose: None}
        queue = deque(ways)
        while queue:
            cell = queue.popleft()
            for action in rng.permutation(4).tolist():
                near = cell[0] - KEYS[action][1], cell[1] + KEYS[action][0]
                if near in ways or not (0 <= near[0] < rows and 0 <= near[1] < columns):
                    continue
                ways[near] = action if ways[cell] is None else ways[cell]
                if known.get(near) == "G" or (near not in known and not found):
                    return ways[near]
                if known.get(near) in (".", "S"):
                    queue.append(near)
        return None

    return choose


def winner_of(match, script, seed=0):
    """0 if the script takes the match, 1 if its rival does, and None for a draw."""
    choose, world = script(match, np.random.default_rng(seed)), match.world
    arrows = {world.steer(*keys): keys for keys in reversed(_STICK)}
    while match.phase != "over":
        match.next_round()
        while match.playing:
            action = choose() if match.phase == "playing" and not match.you.finished else None
            if world.real_time:
                match.steer(*(arrows[action] if action is not None else (0, 0)))
                match.update(match.pace * 1.000001 if match.phase == "playing" else 2)
            else:
                match.choose(action)
                match.update(2 if action is None else REACTION_SECONDS)
    return match.winner
