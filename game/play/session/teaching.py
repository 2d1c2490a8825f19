"""A person's moves at the wheel, kept until they are taught, and the agent's first walk after that."""

from game.play.move_log import MoveLog
from game.play.training.from_demo import Taught
from game.play.training.run import Run
from game.worlds.env import Move

_MOST_SHOWN = 20_000
_RECITAL_SECONDS = 6.0  # in a world that runs in real time
_FEWEST_RECITED = 18  # moves: long enough to read what it learned
_SPARE_MOVES = 6  # after the route, for slips and to see how it goes on


class Teaching:
    """Of one agent. `read` is how many moves the log held when that took over."""

    def __init__(self, read: int) -> None:
        self.taught: Taught | None = None
        self._read = read
        self.shown: tuple[Move, ...] = ()
        self._recital_ends = 0  # at this count of steps

    def read(self, log: MoveLog) -> None:
        """To be called each frame, since the log keeps only its latest moves."""
        if fresh := tuple(move for move in log.after(self._read) if move.actor == "human"):
            self.shown = (self.shown + fresh)[-_MOST_SHOWN:]
        self._read = log.count

    def recite(self, run: Run, taught: Taught) -> None:
        world = run.world
        moves = (
            _RECITAL_SECONDS / world.step_seconds if world.step_seconds else len(taught.route) + _SPARE_MOVES
        )
        self.taught, self._recital_ends = (
            taught,
            run.steps + round(max(moves, _FEWEST_RECITED)) * world.shape.lanes,
        )

    def reciting(self, run: Run) -> bool:
        """Training stays slow enough to follow until then."""
        return self.taught is not None and run.steps < self._recital_ends

    def recital_just_ended(self, run: Run) -> bool:
        """True once."""
        ended = self.taught is not None and not self.reciting(run)
        self.taught = None if ended else self.taught
        return ended
