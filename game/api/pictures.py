"""A board as a picture of a size that suits it."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from game.play.snapshot import Snapshot

_PICTURE = (1600, 1000)


def picture_of(snapshot: "Snapshot") -> bytes:
    from game.files.marks import marked_png
    from game.files.outputs import PICTURE
    from game.ui.picture import Painter, png_bytes

    size = _PICTURE
    if shape := snapshot.level.shape:
        # As wide as the maze and its legend, and large enough for a pixel a cell.
        cell = max(min(160, 1400 // shape[1], 1000 // shape[0]), 2)
        size = max(shape[1] * cell + 140, 480), max(shape[0] * cell + 48, 200)
    return marked_png(png_bytes(Painter(size, scale=1.4).boards(snapshot)), PICTURE.noun)
