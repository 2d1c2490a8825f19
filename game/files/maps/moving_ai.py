"""The MovingAI path-finding benchmarks: four lines of header, then the terrain."""

import re

from game.files.maps.drawing import Drawing
from game.files.maps.rows import Line, by_legend, character_rows, error_at
from game.worlds.maze.level import check_size

TITLE = "a MovingAI map"
HEADER = re.compile(r"\s*+type[ \t]++\w++[ \t]*+\n\s*+(?:height|width)\b", re.IGNORECASE)
_LEGEND = dict.fromkeys("@OTW", "#") | dict.fromkeys(".GS", ".")
_FIELD = re.compile(r"\s*+(?:type\s+\w+|(height|width)\s+([0-9]{1,9}))?\s*", re.IGNORECASE)


def read(lines: list[Line]) -> Drawing:
    size: dict[str, int] = {}
    end = 0
    while end < len(lines) - 1 and (field := _FIELD.fullmatch(lines[end].text)):
        if field[1]:
            size[field[1].lower()] = int(field[2])
        end += 1
    if len(size) < 2 or lines[end].text.strip().lower() != "map":
        raise error_at(lines[end].number, 1, "the header must be the lines type, height N, width N and map")
    check_size(size["height"], size["width"])
    rows = by_legend(character_rows(lines[end + 1 :]), _LEGEND, TITLE)
    if (len(rows), len(rows[0])) != (size["height"], size["width"]):
        cause = f"the map is {len(rows)}×{len(rows[0])}, but its header says {size['height']}×{size['width']}"
        raise error_at(lines[end].number + 1, 1, cause)
    return Drawing(TITLE, rows, ("trees and water are walls, swamp is floor, and no move is diagonal",))
