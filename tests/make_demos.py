"""Makes the bundled demos: `python -m tests.make_demos`.

The clock is simulated and every seed is fixed, so one version of the game always makes the same demos.
"""

import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from game.files.demos.collection import DEMO_SUFFIX
from game.files.demos.scripted import write_demo
from game.files.levels import built_in
from game.play.evaluation.measures import greedy_return, optimal_share, optimum
from game.play.matches.modes import arrange
from game.play.matches.referee import Referee
from game.play.move_log import MoveLog
from game.play.session.charts import chart_of
from game.play.session.greedy_curve import GreedyCurve
from game.play.session.pacer import FASTEST_WATCHED
from game.play.session.trainer import Trainer
from game.play.snapshot import Snapshot
from game.play.training.run import Run
from game.worlds.catalogue import world_of
from game.worlds.finite.maze.level import WALL, MazeLevel
from game.worlds.finite.maze.rules import OFFSETS
from game.worlds.finite.maze.world import Maze
from game.worlds.level import Level
from tests.racing import plain_race

ROOT = Path(__file__).parents[1]
FRAME_SECONDS = 0.04
_EVALUATED_EVERY = 6  # frames


class Lesson:
    """What Watch would show of a run, at speeds chosen by a script."""

    def __init__(self, level: Level, seed: int) -> None:
        self.run = Run(level, seed)
        self.overlays: tuple[str, ...] = ("values", "policy")
        self._trainer = Trainer([self.run], MoveLog())
        self._greedy, self._moves_shown = GreedyCurve(), 0
        self._best = optimum(self.run.world, self.run.gamma)
        self._owed = 0.0

    def edit(self, level: Level) -> None:
        self.run.edit(level)
        self._greedy = GreedyCurve()
        self._best = optimum(self.run.world, self.run.gamma)

    def play(self, seconds: float, rate: float, last_rate: float | None = None) -> Iterator[Snapshot]:
        """At so many ticks a second, rising to `last_rate` if there is one."""
        run, rates = self.run, np.geomspace(rate, last_rate or rate, round(seconds / FRAME_SECONDS))
        for frame, now in enumerate(rates.tolist()):
            ticks, self._owed = divmod(self._owed + now * FRAME_SECONDS, 1)
            if now > FASTEST_WATCHED:
                run.advance(int(ticks) * run.world.shape.lanes)
            else:
                for _ in range(int(ticks)):
                    self._trainer.watch()
            if frame % _EVALUATED_EVERY == 0:
                value = greedy_return(run.world, run.estimates(), run.gamma, run.seed, 16)
                self._greedy.add(run.episodes, value)
            yield self._snapshot(0.0 if now > FASTEST_WATCHED else 1 / now)

    def from_the_start(self) -> None:
        """Train on, unseen, past the episodes that begin at random."""
        assert isinstance(self.run.world, Maze)
        grid = self.run.world.grid
        self._trainer.history.clear()
        self.run.advance(episodes=1)
        while grid.number(self.run.step().state) not in grid.starts:
            self.run.advance(episodes=1)

    def _snapshot(self, pace: float) -> Snapshot:
        run, best, shown = self.run, self._best, self._trainer.present()
        moves, self._moves_shown = self._trainer.moves.after(self._moves_shown), self._trainer.moves.count
        assert shown.counters
        if best and isinstance(run.world, Maze):
            share = optimal_share(run.world, run.estimates(), best.q)
            shown = replace(shown, exact=best.q, counters=replace(shown.counters, optimal_moves=share))
        chart = chart_of([run], self._greedy.points, best.start_value if best else run.world.best_return)
        return replace(shown, overlays=self.overlays, chart=chart, pace=pace, moves=moves)


def walled(level: Level, row: int, column: int) -> Level:
    assert isinstance(level, MazeLevel)
    place = row * (level.shape[1] + 1) + column
    return level.replace(map=level.map[:place] + WALL + level.map[place + 1 :])


def maze_learning() -> Iterator[Snapshot]:
    """It blunders, learns, walks its route, has that walled off, and finds the other way round."""
    lesson = Lesson(built_in("two-ways-round").level, seed=1)
    yield from lesson.play(2, 6)
    yield from lesson.play(6, 20, 300_000)
    lesson.from_the_start()
    yield from lesson.play(3, 8)
    lesson.edit(walled(lesson.run.level, 1, 5))
    yield from lesson.play(1, 8)
    yield from lesson.play(3.5, 200, 600_000)
    lesson.from_the_start()
    yield from lesson.play(3.5, 8)
    lesson.overlays = ("q",)
    yield from lesson.play(2, 8)


def cart_pole_learning() -> Iterator[Snapshot]:
    lesson = Lesson(built_in("cart-pole").level, seed=0)
    yield from lesson.play(2.5, 25)
    yield from lesson.play(6, 130, 500)
    yield from lesson.play(5, 50)


def maze_race() -> Iterator[Snapshot]:
    """A script that mostly knows the way races a trained agent. It is named as a script throughout."""
    level, rng = built_in("two-ways-round").level, random.Random(4)
    world, exact = world_of(level), Referee(level).exact
    match = arrange(plain_race(level), "trained", 3, lambda share: None, player="scripted")(3)
    while match.phase != "over":
        match.next_round()
        waited = 0.0
        while match.moving or match.phase == "playing":
            waited, before = waited + FRAME_SECONDS, match.moves.count
            if match.phase == "playing" and not match.you.finished and waited >= 0.2:
                best = int(exact[world.encode(np.array([match.you.pose]))[0, 0]].argmax())
                down, right = OFFSETS[rng.randrange(4) if rng.random() < 0.1 else best]
                match.steer(right, -down)
                waited = 0.0
            match.update(FRAME_SECONDS)
            yield match.snapshot(("values", "policy"), before)
        yield from [match.snapshot(("values", "policy"))] * round(1.5 / FRAME_SECONDS)


def main() -> None:
    made = [
        write_demo(ROOT / "assets" / "demos" / (name + DEMO_SUFFIX), script(), FRAME_SECONDS)
        for name, script in (
            ("maze-learning", maze_learning),
            ("maze-race", maze_race),
            ("cart-pole-learning", cart_pole_learning),
        )
    ]
    for path in made:
        print(f"{path.stat().st_size / 1e3:8,.0f} kB  {path.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
