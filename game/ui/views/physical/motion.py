"""Turns a world's separate steps into motion that is smooth at any frame rate."""

import numpy as np

from agents.support.arrays import Floats
from game.play.snapshot import Actor, Snapshot
from game.ui.theme import FRAME_SECONDS
from game.worlds.env import Pose

FALL_SECONDS = 0.9
_BLINK_SECONDS = 0.15
_MOST_SKIPPED = 8  # steps between two frames that still count as one movement
_LEAP = 0.2  # of a variable's range. A ghost that goes further in one step has started again


class Glide:
    """Some numbers on their way to the latest ones."""

    def __init__(self) -> None:
        self.goal = self._origin = np.zeros(0)
        self._began = self.due = 0.0

    def jump(self, goal: Floats, now: float) -> None:
        self.goal, self._origin, self._began, self.due = goal, goal, now, now

    def head_for(self, goal: Floats, now: float, pace: float, leaps: object = False) -> None:
        """Numbers marked in `leaps` get there at once."""
        self._origin, self.goal = np.where(np.asarray(leaps), goal, self.at(now)), goal
        # Steps arrive on whole frames, and so unevenly. A frame of slack lets them be shown evenly.
        self._began, self.due = now, pace + min(max(self.due, now), now + FRAME_SECONDS)

    def moving(self, now: float) -> bool:
        return self._began <= now < self.due

    def at(self, now: float) -> Floats:
        if not self.moving(now):
            return self.goal
        return self._origin + (self.goal - self._origin) * ((now - self._began) / (self.due - self._began))


class Motion:
    """Follows one actor, and remembers its recent falls."""

    def __init__(self) -> None:
        self._glide = Glide()  # the pose, and then the count of steps
        self._actor: Actor | None = None
        self._fell: float | None = None  # when, for as long as the actor lies there
        self.down = False  # whether it has lain there long enough for words about it to be read
        self._wrecks: list[tuple[Pose, float]] = []  # earlier falls, which go on behind the next episode

    def follow(self, actor: Actor, snapshot: Snapshot, now: float) -> None:
        last, self._actor = self._actor, actor
        self._wrecks = [
            wreck for wreck in self._wrecks if snapshot.pace and 0 <= now - wreck[1] < FALL_SECONDS
        ]
        self.down = self._fell is not None and now - self._fell > _BLINK_SECONDS
        if last and (last.serial, last.pose) == (actor.serial, actor.pose):
            return
        goal, onward = np.array([*actor.pose, actor.steps], float), last and _continues(last, actor)
        if onward and snapshot.pace:
            self._glide.head_for(goal, now, snapshot.pace)
        else:
            self._glide.jump(goal, now)
        if last and not onward and snapshot.pace:
            if self._fell is not None:
                self._wrecks.append((last.pose, min(self._fell, now)))
            elif any(move.terminated for move in snapshot.moves):  # it fell between two frames
                self._wrecks.append((last.pose, now))
        self._fell = self._glide.due if actor.move and actor.move.terminated else None

    def pose(self, now: float) -> Pose:
        return tuple(self._glide.at(now)[:-1].tolist())

    def steps(self, now: float) -> float:
        return float(self._glide.at(now)[-1])

    def fallen(self, now: float) -> float | None:
        """Seconds into the actor's own fall."""
        return None if self._fell is None or now < self._fell else min(now - self._fell, FALL_SECONDS)

    def wrecks(self, now: float) -> list[tuple[Pose, float]]:
        """Where each fell, and how many seconds ago."""
        return [(pose, now - began) for pose, began in self._wrecks if now - began < FALL_SECONDS]

    def moving(self, now: float) -> bool:
        falling = self._fell is not None and 0 <= now - self._fell < FALL_SECONDS
        return self._glide.moving(now) or falling or bool(self._wrecks)


def _continues(last: Actor, actor: Actor) -> bool:
    """Whether both belong to one episode. A step back counts too."""
    earlier, later = (last, actor) if actor.serial >= last.serial else (actor, last)
    ended = earlier.move is not None and (earlier.move.terminated or earlier.move.truncated)
    return not ended and 0 < later.steps - earlier.steps <= _MOST_SKIPPED


class Crowd:
    """Follows the ghosts, which are only poses and do not say when they start again."""

    def __init__(self) -> None:
        self._glide = Glide()
        self._ghosts: tuple[Pose, ...] = ()

    def poses(self, ghosts: tuple[Pose, ...], spans: Floats, pace: float, now: float) -> list[Pose]:
        """`spans` are the widths of the state variables' ranges."""
        if ghosts != self._ghosts:
            goal = np.array(ghosts, float)
            if pace and len(ghosts) == len(self._ghosts):
                change = np.abs(goal - self._glide.goal)[:, : len(spans)]
                self._glide.head_for(goal, now, pace, (change > _LEAP * spans).any(axis=1, keepdims=True))
            else:
                self._glide.jump(goal, now)
            self._ghosts = ghosts
        return [tuple(pose) for pose in self._glide.at(now).tolist()]
