"""Answers to puzzles: stored ones, random ones, and all that there are."""

import itertools
import random
import tomllib
from collections import Counter
from functools import cache
from pathlib import Path

from game.play.puzzles.attempt import Attempt
from game.play.puzzles.guesses import question_of


@cache
def stored():
    """For each puzzle of the campaign, the answer that `wins` and the `tempting` one."""
    return tomllib.loads((Path(__file__).parent / "fixtures" / "puzzle-answers.toml").read_text("utf-8"))


def answered(puzzle, tiles=(), dials=(), moves="", arrows=(), guess=None):
    """Tiles are [row, column, symbol] and arrows [row, column, move]. A move is its first letter."""
    attempt = Attempt.begin(puzzle)
    actions = {name[0]: number for number, name in enumerate(attempt.world.actions)}
    for row, column, symbol in tiles:
        attempt = attempt.place((row, column), symbol)
    for name, value in dict(dials).items():
        attempt = attempt.turn(name, value)
    for letter in moves:
        attempt = attempt.move(actions[letter])
    for row, column, letter in arrows:
        attempt = attempt.paint((row, column), actions[letter])
    return attempt.guess(guess) if guess else attempt


def floor_of(level):
    cells = itertools.product(*map(range, level.shape))
    targets = {cell.then for cell in level.cells.values()}
    return [cell for cell in cells if level.symbol(cell) == level.floor and cell not in targets]


def _standing(attempt):
    problem = attempt.world.problem
    return [problem.observation_of(state) for state in problem.standing.nonzero()[0]]


def with_tiles(attempt, count):
    """Every way to put down that many."""
    allowed = Counter(attempt.table.place)
    kinds = [kind for kind in itertools.product(allowed, repeat=count) if Counter(kind) <= allowed]
    for cells in itertools.combinations(floor_of(attempt.puzzle), count):
        for symbols in kinds:
            yield attempt.redone(attempt.level.with_tiles(dict(zip(cells, symbols, strict=True))))


def with_moves(attempt, count):
    """Every set of that many arrows, or every route of that length that visits no cell twice."""
    if attempt.table.play == "paint":
        for cells in itertools.combinations(_standing(attempt), count):
            for actions in itertools.product(range(4), repeat=count):
                painted = attempt
                for cell, action in zip(cells, actions, strict=True):
                    painted = painted.paint(cell, action)
                yield painted
    elif not count:
        yield attempt
    else:
        for shorter in with_moves(attempt, count - 1):
            moves = shorter.route.moves
            if not (moves and moves[-1].terminated):
                seen = {shorter.route.pose, *(move.state for move in moves)}
                longer = (shorter.move(action) for action in range(4))
                yield from (each for each in longer if each.route.moves[-1].next_state not in seen)


def with_dials(attempt):
    """Every setting of the dials."""
    for values in itertools.product(*(dial.stops for dial in attempt.dials)):
        turned = attempt
        for dial, value in zip(attempt.dials, values, strict=True):
            turned = turned.turn(dial.name, value)
        yield turned


def at_random(attempt, rng: random.Random):
    """It uses every kind of tool that the puzzle has, and at least one tile or move."""
    table = attempt.table
    if tiles := list(Counter(table.place).elements()):
        tiles = rng.sample(tiles, rng.randint(1, len(tiles)))
        cells = rng.sample(floor_of(attempt.puzzle), len(tiles))
        attempt = attempt.redone(attempt.level.with_tiles(dict(zip(cells, tiles, strict=True))))
    for dial in attempt.dials:
        attempt = attempt.turn(dial.name, rng.choice(dial.stops))
    if table.play == "paint":
        for cell in rng.sample(_standing(attempt), rng.randint(1, table.moves)):
            attempt = attempt.paint(cell, rng.randrange(4))
    elif table.play:
        moves = rng.choices(attempt.world.actions, k=rng.randint(1, min(table.moves, 40)))
        attempt = attempt.redone(attempt.level, moves=tuple(moves))
    return attempt.guess(rng.choice(question_of(attempt).options)) if table.guess else attempt
