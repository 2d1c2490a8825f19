"""Runs the game for a command, or for a Python caller."""

from typing import TYPE_CHECKING

from game.api.ctrl_c import on_first_ctrl_c

if TYPE_CHECKING:
    from game.ui.app import App


def run_until_quit(app: "App") -> None:
    """However it ends, the caller must then `shut_down`, which writes unsaved work."""
    app.go.warmer.begin(app.go.career.upcoming())
    with on_first_ctrl_c(app.quit):
        app.run()
