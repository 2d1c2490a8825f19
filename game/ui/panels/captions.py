"""The words above and below the boards of a clip."""

from dataclasses import dataclass

from pygame import FRect

from game.play.snapshot import Snapshot
from game.ui.canvas import LINE_SPACING, Canvas
from game.ui.layout import inset, take_bottom, take_left, take_right, take_top
from game.ui.numbers import count

_SIZE, _SMALLEST, _NOTE = 38, 22, 24  # of text that has to be read in a chat's small preview
_BAND = 84
_CORNER = 110


@dataclass(frozen=True)
class Captions:
    top: str = ""  # by default, the title of the match or the level
    ending: str = ""  # under the last frame; by default the score or the counters stay


def captioned(canvas: Canvas, snapshot: Snapshot, captions: Captions, speed: float, ended: bool) -> FRect:
    """Draws the words, and returns the room that is left for the boards."""
    theme, area = canvas.theme, inset(canvas.area, 24, 6)
    title = snapshot.scoreboard.title if snapshot.scoreboard else snapshot.level.title
    _line(canvas, take_top(area, _BAND), captions.top or title, _SIZE)
    foot = take_bottom(area, _BAND)
    canvas.text("Qarcade", take_left(foot, _CORNER).midleft, _NOTE, theme.muted, "Semibold")
    corner = take_right(foot, _CORNER)
    if round(speed, 1) > 1 and not ended:
        times = f"{speed:.2g}" if speed < 10 else count(round(speed))
        canvas.text(f"{times}× speed", corner.midright, _NOTE, theme.muted, "", "midright", corner.w)
    _line(canvas, foot, captions.ending if ended and captions.ending else _progress(snapshot), _SIZE - 6)
    return area


def _progress(snapshot: Snapshot) -> str:
    if board := snapshot.scoreboard:
        score = f"{board.names[0]}  {board.wins[0]} : {board.wins[1]}  {board.names[1]}"
        return " · ".join(filter(None, (score, board.banner * board.between_rounds)))
    if counters := snapshot.counters:
        done, unit = (counters.episodes, "episode") if counters.sweeps is None else (counters.sweeps, "sweep")
        return f"After {count(done)} {unit}{'s' * (done != 1)}"
    return ""


def _line(canvas: Canvas, rect: FRect, text: str, size: float) -> None:
    """As large as fits, on two lines if need be."""
    while size > _SMALLEST and len(canvas.wrap(text, rect.w, size)) * size * LINE_SPACING > rect.h:
        size -= 2
    height = min(len(canvas.wrap(text, rect.w, size)) * size * LINE_SPACING, rect.h)
    canvas.paragraph(text, inset(rect, 0, (rect.h - height) / 2), size, centred=True)
