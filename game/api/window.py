"""Opens and runs the game, for a command or for a Python caller."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from game.api.ctrl_c import on_first_ctrl_c

if TYPE_CHECKING:
    from game.files.levels import Opened
    from game.ui.app import App

# Made before the window opens, so that bad input is one message and not a flash.
Show = Callable[["App"], object]


def are_slides(name: str) -> bool:
    """A slide, or a folder to present. A level's name comes first."""
    from game.files.levels import built_in_names, own_name, own_paths
    from game.files.slides import is_slide

    if os.path.isdir(name):  # noqa: PTH112  (unlike Path.is_dir, it never raises)
        return name not in (*built_in_names(), *map(own_name, own_paths()))
    return is_slide(Path(name))


def showing_slides(path: Path) -> Show:
    from game.files.slides import presented_in
    from game.ui.library.slides import opened_slide

    def present(app: "App") -> None:
        app.presenting.start(path)
        app.presenting.cover()

    if path.is_dir():
        presented_in(path)
        return present
    ready = opened_slide(path)
    return lambda app: app.go.watch(*ready)


def showing_demo(path: Path) -> Show:
    from game.ui.library.own_demos import cued

    demo, playback = cued(path)

    def show(app: "App") -> None:
        app.go.demos()
        app.go.player(demo, playback)

    return show


def showing_puzzle(found: "Opened", name: str) -> Show:
    """One from a file is as if dropped on the window: kept if new, and held to our copy if not."""
    from game.files.storage import blaming
    from game.play.puzzles.soundness import check_puzzle
    from game.ui.library.receiving import receive

    with blaming(name):
        check_puzzle(found.level)
    if not found.path:
        return lambda app: app.go.puzzle(found)
    return lambda app: app.errand(partial(receive, app, app.go, found), lambda show: show())


def run_until_quit(app: "App") -> None:
    """However it ends, the caller must then `shut_down`, which writes unsaved work."""
    app.go.warmer.begin(app.go.career.upcoming())
    with on_first_ctrl_c(app.quit):
        app.run()
