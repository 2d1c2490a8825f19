"""The telling walk of a verdict as snapshots, to be recorded."""

from collections.abc import Iterator

from game.play.puzzles.attempt import Attempt
from game.play.puzzles.showing import feeling_after
from game.play.puzzles.verdict import Verdict
from game.play.snapshot import Actor, Pane, Role, Snapshot, Trail

_MOVE_SECONDS = 0.25
_LONGEST_TRAIL = 200


def seconds_a_move(attempt: Attempt) -> float:
    return attempt.world.step_seconds or _MOVE_SECONDS


def replayed(attempt: Attempt, verdict: Verdict) -> Iterator[Snapshot]:
    role: Role = "human" if attempt.table.play == "walk" else "agent"
    walk, score = verdict.walks[0], 0.0
    for steps, (pose, move) in enumerate(zip(walk.poses, (None, *walk.moves), strict=True)):
        score += move.reward if move else 0.0
        feeling = feeling_after(verdict) if steps == len(walk.moves) else None
        actor = Actor("", role, pose, move, steps, steps, score, feeling=feeling)
        drawn = steps + (steps == len(walk.moves))  # it follows the creature, and the last picture has it all
        behind = walk.poses[max(steps - _LONGEST_TRAIL, 0) : drawn] if attempt.level.shape else ()
        pane = Pane(actors=(actor,), trails=(Trail(role, behind),) if behind else ())
        moves = (move,) if move else ()
        yield Snapshot(attempt.level, (pane,), pace=seconds_a_move(attempt), moves=moves, plain=True)
