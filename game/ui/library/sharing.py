"""What the puzzle screen can send: the puzzle, the answer in hand, and a clip of the last attempt."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from game.files.demos.scripted import write_demo
from game.files.own_puzzles import is_draft
from game.files.storage import blaming, folder, scratch_for
from game.play.jobs import Job, OnProgress
from game.play.puzzles.attempt import Attempt
from game.play.puzzles.making import rules_of
from game.play.puzzles.replay import replayed, seconds_a_move
from game.play.puzzles.verdict import Verdict
from game.ui.dialogs.basic import Choose, Option, Wait
from game.ui.export.order import Order
from game.ui.export.own_exports import export_own
from game.ui.keys import Command, Key
from game.ui.library.sending import copy_text, ways_to_send
from game.ui.shell import Shell

Judged = tuple[Attempt, Verdict]
_CLIP_SIZE = (800, 450)


def sharing_commands(shell: Shell, attempt: Attempt, last: Judged | None, trial: bool) -> list[Command]:
    """`last` is the latest attempt whose verdict has been seen. A `trial` is shared from the editor."""
    hinted = bool(last and last[1].walks and (trial or last[1].solved))  # otherwise Share offers it
    clip = Command(Key.EXPORT, partial(_export, shell, last), "Clip" * hinted)
    if trial:
        return [clip]
    answered = attempt.level != attempt.puzzle
    news = f"Copied {'your answer' if answered else 'the puzzle'}. {Key.PASTE.cap} in any Qarcade opens it."
    share = partial(_unless_draft, shell, attempt, last)
    return [
        clip,
        Command(Key.SAVE, partial(share, partial(_offer, shell, attempt, last)), "Share"),
        Command(Key.COPY, partial(share, partial(copy_text, shell, attempt.level, news))),
    ]


def _unless_draft(shell: Shell, attempt: Attempt, last: Judged | None, share: Callable[[], object]) -> None:
    def decide(draft: bool) -> None:
        if draft and not (last and last[1].solved):
            shell.say("This puzzle is your own. Solve it, and you can share it.", here=True)
        else:
            share()

    shell.errand(lambda: is_draft(attempt.puzzle, rules_of(attempt.puzzle)), decide)


def _offer(shell: Shell, attempt: Attempt, last: Judged | None) -> None:
    title, options = attempt.puzzle.title, []
    if attempt.level != attempt.puzzle:
        options += ways_to_send(shell, attempt.level, "your answer", f"{title} answer".strip())
    options += ways_to_send(shell, attempt.puzzle, "the puzzle", title)
    if last and last[1].walks:
        export = partial(_export, shell, last)
        options.append(Option("Save a clip", export, "Your last attempt, as a GIF.", note=Key.EXPORT.cap))
    shell.open(Choose(shell, "Share", options))


def _export(shell: Shell, last: Judged | None) -> None:
    if not (last and last[1].walks):
        shell.say("Run it first. The clip is of your last attempt.", here=True)
        return
    job = Job[Path](lambda job: export_clip(*last, shell.preferences.theme, job.report))
    shell.open(Wait(shell, "Making the clip", job, lambda path: shell.say(f"Saved {path}")))


def export_clip(attempt: Attempt, verdict: Verdict, theme: str, report: OnProgress) -> Path:
    """It waits for another process, so call it from a Job."""
    captions = attempt.table.goal, " ".join(["Solved!"] * verdict.solved + [*verdict.feedback[:1]])
    with blaming(exports := folder("exports"), "written"), scratch_for(exports / "attempt.demo") as demo:
        write_demo(demo, replayed(attempt, verdict), seconds_a_move(attempt))
        order = Order(demo, Path("attempt.gif"), _CLIP_SIZE, theme=theme, clip=captions)
        return export_own(order, attempt.puzzle.title or "Puzzle", report)
