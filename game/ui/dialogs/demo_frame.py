"""One frame of a demo, small, as an export would show it."""

from pathlib import Path

from msgspec.structs import replace
from pygame import FRect, Surface
from pygame.transform import smoothscale

from game.files.demos.reader import Demo
from game.play.demos.playback import Still
from game.play.jobs import Job
from game.ui.gui import Gui
from game.ui.panels.captions import Captions
from game.ui.picture import Painter
from game.ui.theme import THEMES

_DRAWN_AT = (960, 540)


class DemoFrame:
    """It has a reader of its own, in a thread. The last picture stays up until the next has been read."""

    def __init__(self, path: Path, overlays: tuple[str, ...] | None) -> None:
        self.still: Still | None = None
        self._path, self._overlays = path, overlays
        self._demo: Demo | None = None
        self._asked: float | None = None
        self._reading: Job[Still] | None = None
        self._picture: tuple[object, Surface] | None = None

    @property
    def busy(self) -> bool:
        return self._reading is not None or self._asked is None

    def seek(self, seconds: float) -> None:
        """To be called each frame. Raises InputError on reaching a damaged part."""
        if self._reading and self._reading.done:
            reading, self._reading = self._reading, None
            self.still = reading.result()
        if not self._reading and seconds != self._asked:
            self._asked, self._reading = seconds, Job(lambda job: self._read(seconds))

    def _read(self, seconds: float) -> Still:
        self._demo = self._demo or Demo(self._path)
        still = self._demo.at(min(seconds, self._demo.duration))
        shown = still.snapshot
        # The reader goes on to change its tables while this one is on show.
        panes = tuple(
            replace(pane, estimates=pane.estimates and pane.estimates.copy()) for pane in shown.panes
        )
        overlays = shown.overlays if self._overlays is None else self._overlays
        return Still(still.since, still.until, replace(shown, panes=panes, overlays=overlays, pace=0.0))

    def draw(self, gui: Gui, rect: FRect, captions: Captions | None) -> None:
        canvas, place = gui.canvas, gui.canvas.pixels(rect)
        canvas.fill(rect, canvas.theme.background)
        if self.still:
            wanted = self.still.since, captions, place.size, canvas.theme
            if not self._picture or self._picture[0] != wanted:
                theme = next(name for name, theme in THEMES.items() if theme == canvas.theme)
                painter, shown = Painter(_DRAWN_AT, theme), self.still.snapshot
                whole = painter.clip(shown, captions, 0.0) if captions else painter.screen(shown)
                self._picture = wanted, smoothscale(whole, place.size)
            canvas.surface.blit(self._picture[1], place)
        canvas.box(rect, canvas.theme.line, 0, 1)
