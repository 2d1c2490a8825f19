"""What to export, and the one way to do it."""

import math
from dataclasses import dataclass
from pathlib import Path

from agents.support.errors import InputError
from game.files.demos.reader import Demo
from game.files.demos.spreadsheet import write_transitions
from game.files.outputs import EXPORT, Output, check_outputs
from game.files.storage import writing
from game.play.jobs import OnProgress

SUFFIXES = EXPORT.suffixes
USUAL_SIZES = {".mp4": (1280, 720), ".gif": (960, 540)}
LONGEST_CAPTION = 160
_SMALLEST, _LARGEST = (320, 180), (3840, 2160)


@dataclass(frozen=True)
class Order:
    demo: Path
    target: Path
    size: tuple[int, int] | None = None
    start: float = 0.0
    end: float = math.inf
    overlays: tuple[str, ...] | None = None  # None shows those that were recorded
    theme: str = "dark"
    force: bool = False
    clip: tuple[str, str] | None = None  # a clip's caption and its ending; either may be empty

    @property
    def suffix(self) -> str:
        return self.target.suffix.lower()


def export(order: Order, report: OnProgress = lambda share: None) -> Demo:
    """Returns the demo that it read. If it fails, or `report` raises, no file is left."""
    demo = Demo(order.demo)
    _check(order, demo)
    output = Output(order.target, EXPORT, order.force)
    check_outputs([output], [order.demo])
    with writing(order.target) as temporary:
        if order.suffix == ".csv":
            write_transitions(demo, temporary, order.start, order.end, report)
        else:
            from game.ui.export.video import Film, write_video
            from game.ui.panels.captions import Captions

            size, end = order.size or USUAL_SIZES[order.suffix], min(order.end, demo.duration)
            captions = Captions(*order.clip) if order.clip else None
            film = Film(demo, size, order.start, end, order.overlays, order.theme, captions)
            write_video(film, temporary, report)
        output.check()  # a file may have appeared there meanwhile
    return demo


def _check(order: Order, demo: Demo) -> None:
    if order.start > demo.duration:
        raise InputError(f"{order.demo}: lasts {demo.duration:g} s, so nothing starts at {order.start:g} s")
    if order.end <= order.start:
        raise InputError(f"the end, {order.end:g} s, must come after the start, {order.start:g} s")
    if order.clip and order.suffix == ".csv":
        raise InputError("a clip is an .mp4 or a .gif, not a CSV file")
    if order.size:
        _check_size(*order.size, order.suffix)


def _check_size(width: int, height: int, suffix: str) -> None:
    if suffix == ".csv":
        raise InputError("a CSV file has no size to choose")
    if not (_SMALLEST[0] <= width <= _LARGEST[0] and _SMALLEST[1] <= height <= _LARGEST[1]):
        limits = " to ".join(f"{across}x{down}" for across, down in (_SMALLEST, _LARGEST))
        raise InputError(f"the size must be from {limits}, not {width}x{height}")
    if suffix == ".mp4" and (width % 2 or height % 2):
        raise InputError(f"an MP4's width and height must be even, not {width}x{height}")
