"""A board that can be saved, or shown in a notebook."""

from collections.abc import Sequence
from pathlib import Path

from game.api.python.arguments import File, one_of
from game.api.python.calls import public
from game.api.python.saving import save
from game.files.outputs import PICTURE
from game.play.snapshot import Snapshot

THEMES = ("dark", "light")


class Drawing:
    def __init__(self, snapshot: Snapshot, name: str, inputs: Sequence[Path], theme: str = "dark") -> None:
        self._snapshot, self._name, self._inputs, self._theme = snapshot, name, inputs, theme

    @public
    def save(self, path: File, *, theme: str | None = None, force: bool = False) -> None:
        """As .png, .svg or .pdf. Only `force` replaces a file that is not a picture of Qarcade's."""
        chosen = self._theme if theme is None else one_of("theme", theme, THEMES)
        save(path, PICTURE, lambda suffix: self._as(suffix, chosen), force, self._inputs)

    def _as(self, suffix: str, theme: str) -> bytes:
        from game.ui.export.figures import board_figure  # pygame loads only for those who draw

        return board_figure(self._snapshot, suffix, theme)

    def _repr_png_(self) -> bytes:
        return self._as(".png", self._theme)

    def __repr__(self) -> str:
        overlays = self._snapshot.overlays
        return f"<Drawing of {self._name}{', with ' * bool(overlays)}{' and '.join(overlays)}>"
