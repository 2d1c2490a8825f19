"""A puzzle, and what a player has done to it so far."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import msgspec

from agents.support.errors import InputError
from game.play.puzzles.dials import Dial, dial_value, dials_of, same, spelt, with_dial
from game.play.puzzles.routes import Route, actions_in, problem_of, route_of
from game.play.puzzles.soundness import check_puzzle
from game.play.puzzles.table import answer_of, name_of, table_of
from game.worlds.catalogue import world_of
from game.worlds.env import Observation
from game.worlds.level import Level
from game.worlds.puzzle import Answer, Choice, Puzzle
from game.worlds.world import World

Position = tuple[int, int]


@dataclass(frozen=True)
class Attempt:
    """Each change gives a new one, so undo is the one before. A refusal is an InputError that says why."""

    puzzle: Level
    level: Level  # the answer, which can be saved and shared like any level

    @classmethod
    def begin(cls, puzzle: Level) -> "Attempt":
        check_puzzle(puzzle)
        return cls(puzzle, puzzle.replace(answer=None))

    @classmethod
    def resume(cls, answer: Level) -> "Attempt":
        """From an answer alone, which remembers what was changed. A fresh puzzle gives a fresh attempt."""
        table, done = table_of(answer), answer_of(answer)
        check_puzzle(answer)
        puzzle = answer.with_tiles(dict.fromkeys(done.placed)) if done.placed and table.place else answer
        for name in table.dials:
            if name in done.was:
                puzzle = with_dial(puzzle, name, None if done.was[name] == spelt(None) else done.was[name])
        return cls(puzzle.replace(answer=None), answer)

    @property
    def table(self) -> Puzzle:
        return table_of(self.puzzle)

    @property
    def answer(self) -> Answer:
        return answer_of(self.level)

    @cached_property
    def world(self) -> World:
        return world_of(self.level)

    def name_of(self, place: str) -> str:
        return name_of(self.puzzle, place)

    # Tiles

    @cached_property
    def placed(self) -> dict[Position, str]:
        return self.puzzle.redrawn(self.level)

    @property
    def tiles_left(self) -> dict[str, int]:
        used = Counter(self.placed.values())
        return {symbol: count - used[symbol] for symbol, count in self.table.place.items()}

    def place(self, position: Position, symbol: str) -> "Attempt":
        """It takes the place of a tile that the player put there before."""
        cleared = self.remove(position) if position in self.placed else self
        if cleared.tiles_left.get(symbol, 0) <= 0:
            raise InputError(f"there is no {self.name_of(symbol)} left; pick one up first")
        return self.redone(cleared.level.with_tiles({position: symbol}))

    def remove(self, position: Position) -> "Attempt":
        if position not in self.placed:
            raise InputError("only tiles that you put down can be picked up")
        return self.redone(self.level.with_tiles({position: None}))

    # Dials

    @cached_property
    def dials(self) -> list[Dial]:
        return dials_of(self.puzzle)

    def value(self, name: str) -> Choice | None:
        return dial_value(self.level, name)

    def turn(self, name: str, value: Choice | None) -> "Attempt":
        dial = next((dial for dial in self.dials if dial.name == name), None)
        if dial is None:
            raise InputError(f"{name} is not a dial of this puzzle")
        if (stop := dial.stop_at(value)) is not None:
            value = dial.stops[stop]
        elif not (dial.free or same(value, dial_value(self.puzzle, name))):
            raise InputError(f"{name} is {spelt(value)}, but must be {dial.allowed}")
        # From the puzzle, because a slip that passed through 0 would forget its directions.
        level = self.puzzle.with_tiles(dict(self.placed)) if self.placed else self.puzzle
        for each in self.table.dials:
            wanted = value if each == name else self.value(each)
            if not same(wanted, dial_value(self.puzzle, each)):
                level = with_dial(level, each, wanted)
        return self.redone(level)

    # Moves, walked in fog or taught

    @cached_property
    def route(self) -> Route:
        return route_of(self.world, self.answer.moves, self.table.seed)

    @property
    def moves_left(self) -> int:
        return self.table.moves - len(self.answer.moves) - len(self.answer.arrows)

    def move(self, action: int) -> "Attempt":
        """After an ending, the next move is from a start again."""
        if self.table.play not in ("walk", "teach"):
            raise InputError("you cannot steer in this puzzle")
        if self.moves_left <= 0:
            raise InputError("there are no moves left")
        return self.redone(self.level, moves=(*self.answer.moves, self._name(self.route.state, action)))

    def take_back(self, count: int = 1) -> "Attempt":
        moves = self.answer.moves
        return self.redone(self.level, moves=moves[: max(len(moves) - count, 0)])

    # Arrows

    def arrow(self, at: Observation) -> int | None:
        problem = problem_of(self.world)
        name = self.answer.arrows.get(problem.state_name(state := problem.state_of(at)))
        return None if name is None else actions_in(problem, state).get(name)

    def paint(self, at: Observation, action: int | None) -> "Attempt":
        """None rubs the arrow out."""
        if self.table.play != "paint":
            raise InputError("you cannot paint arrows in this puzzle")
        problem, arrows = problem_of(self.world), dict(self.answer.arrows)
        if not problem.can_act_at(at):
            raise InputError("it never stands there")
        place = problem.state_name(state := problem.state_of(at))
        if action is None:
            arrows.pop(place, None)
        elif self.moves_left <= 0 and place not in arrows:
            raise InputError("there are no arrows left; rub one out first")
        else:
            arrows[place] = self._name(state, action)
        return self.redone(self.level, arrows=arrows)

    def _name(self, state: int, action: int) -> str:
        problem = problem_of(self.world)
        if action not in problem.feasible_actions(state):
            raise InputError("it cannot do that there")
        return problem.action_name(state, action)

    def guess(self, option: str) -> "Attempt":
        if not self.table.guess:
            raise InputError("this puzzle asks for no guess")
        return self.redone(self.level, guess=option)

    def redone(self, level: Level, **done: Any) -> "Attempt":
        """With this level and these keys of its `[answer]`, which the caller has checked."""
        first = {name: dial_value(self.puzzle, name) for name in self.table.dials}
        was = {
            name: spelt(None) if value is None else value
            for name, value in first.items()
            if not same(value, dial_value(level, name))
        }
        answer = msgspec.structs.replace(
            self.answer, placed=tuple(self.puzzle.redrawn(level)), was=was, **done
        )
        return replace(self, level=level.replace(answer=None if answer == Answer() else answer))
