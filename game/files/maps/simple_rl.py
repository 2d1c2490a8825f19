"""The text grids of simple_rl."""

from game.files.maps.drawing import Drawing
from game.files.maps.rows import Line, by_legend, character_rows

TITLE = "a simple_rl grid"
LEGEND = {"w": "#", "-": ".", "a": "S", "g": "G", "l": "H"}


def read(lines: list[Line]) -> Drawing:
    return Drawing(TITLE, by_legend(character_rows(lines), LEGEND, TITLE))
