"""The layouts of Berkeley's Pacman projects."""

from game.files.maps.drawing import Drawing
from game.files.maps.rows import Line, by_legend, character_rows

TITLE = "a Pacman layout"
LEGEND = {"%": "#", " ": ".", "P": "S", ".": "G"} | dict.fromkeys("oG1234", ".")


def read(lines: list[Line]) -> Drawing:
    note = "each dot is a goal that ends the episode; ghosts and capsules are floor"
    return Drawing(TITLE, by_legend(character_rows(lines, wall="%"), LEGEND, TITLE), (note,))
