"""Plain text with # for walls, as MushroomRL and many courses write it."""

from game.files.maps.drawing import Drawing
from game.files.maps.rows import Line, by_legend, character_rows

TITLE = "a plain text map"
LEGEND = {"#": "#", ".": ".", " ": ".", "S": "S", "G": "G", "H": "H", "*": "H"}


def read(lines: list[Line]) -> Drawing:
    return Drawing(TITLE, by_legend(character_rows(lines, wall="#"), LEGEND, TITLE))
