"""Teaching an agent from inside the game: a person's moves at the wheel, or a demo's."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from game.files.demos.listing import Entry
from game.files.demos.reader import Demo
from game.files.storage import folder
from game.play.demos.transitions import lesson_for
from game.play.jobs import Job
from game.play.session.live import Live
from game.play.training.from_demo import Report, Taught, teach
from game.play.training.run import Run
from game.ui.dialogs.basic import Choose, Option, Wait
from game.ui.dialogs.browser import Browser
from game.ui.keys import Key
from game.ui.library.own_demos import OwnDemos
from game.ui.numbers import clock
from game.ui.shell import Shell
from game.worlds.env import Move


def teach_shown(shell: Shell, live: Live) -> None:
    shown = live.shown
    _teach(shell, live, lambda report: shown)


def teach_demo(shell: Shell, live: Live, path: Path) -> None:
    level = live.level
    _teach(shell, live, lambda report: lesson_for(level, Demo(path).moments(report)))


def choose_demo(shell: Shell, live: Live, demos: OwnDemos) -> None:
    """Ask which demo the agent should learn from."""
    learn = partial(teach_demo, shell, live)

    def offer(found: list[Entry]) -> None:
        options = [
            Option(entry.name, partial(learn, entry.path), entry.level.title, note=clock(entry.duration))
            for entry in found
            if entry.level and (entry.level.world, entry.level.shape) == (live.level.world, live.level.shape)
        ]
        browse = Option("Another file…", lambda: shell.open(Browser(shell, folder("demos"), learn)))
        steer = f"Take the wheel, show it the way, and press {Key.TEACH.cap}."
        shell.open(Choose(shell, "Teach it", [*options, browse, Option("Or show it yourself", None, steer)]))

    demos.look(offer)


def _teach(shell: Shell, live: Live, read: Callable[[Report], Sequence[Move]]) -> None:
    """A copy does the learning, so that it can be cancelled or undone."""
    pupil = live.run  # which stands still behind the dialog

    def work(job: Job[tuple[Run, Taught]]) -> tuple[Run, Taught]:
        run = Run.resume(pupil.checkpoint(), method=pupil.method)
        moves = read(lambda share: job.report(share / 2))
        return run, teach(run, moves, lambda share: job.report((1 + share) / 2))

    def learned(result: tuple[Run, Taught]) -> None:
        if result[1].moves:
            live.adopt_taught(*result)
        shell.say("" if result[1].moves else result[1].sentence)

    shell.open(Wait(shell, "Teaching", Job(work), learned))
