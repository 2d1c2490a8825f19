"""Saving the screen as a slide, and making one ready to show."""

from functools import partial
from pathlib import Path

from game.files.levels import Opened
from game.files.slides import next_number, read_slide, save_own_slide
from game.files.storage import blaming, readable
from game.play.jobs import Job
from game.play.slides.opening import live_from
from game.play.slides.slide import Look
from game.play.slides.taking import take_slide
from game.ui.dialogs.basic import Ask
from game.ui.library.document import Document
from game.ui.library.own_levels import named
from game.ui.shell import Shell


def save_slide(shell: Shell, document: Document, look: Look) -> None:
    """As the screen is now. It stands still while the slide is named, and its tables are copied meanwhile."""
    live = document.live
    taking = Job(lambda job: take_slide(live, look, document.title[:200]))
    note = "It opens just as the screen is now. A folder of them plays in the order of their names."
    if live.run.method.by_student or (live.planning and live.planning.own):
        note = "It keeps your table, and not your code. If it is run, a built-in method carries on."

    def save(title: str) -> None:
        write = partial(save_own_slide, named(title), taking.result())
        shell.errand(write, lambda path: shell.say(f"Saved {path}"))

    shell.open(Ask(shell, "Save the slide as", f"{next_number()} {document.title}"[:200], save, note))


def opened_slide(path: Path) -> tuple[Document, Look]:
    """Slow, so call it from a Job."""
    with blaming(path):
        slide = read_slide(path)
        live = live_from(slide)
    return Document(Opened(live.level, readable(path.stem)), live), slide.screen.look
