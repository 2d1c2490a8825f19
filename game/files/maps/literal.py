"""A grid in source code or a printout: lists of lists, lists of strings, numpy arrays. Nothing is run.

`ast.literal_eval` would not do: printouts are not Python, and it takes seconds over a big map.
"""

import re
from dataclasses import replace

from agents.support.errors import InputError
from game.files.maps.grid import SymbolGrid, grid_of
from game.files.maps.rows import MOST_CELLS, Line, Row, error_at
from game.files.maps.table import delimiter_of, split
from game.files.maps.thin_walls import decline_thin_walls
from game.worlds.finite.maze.level import MAX_SIDE

_STRING = r"""(?:"[^"\n]*+"|'[^'\n]*+'|[“‘][^”’\n]*+[”’])"""
_GAP = r"(?:[\s,]++|(?:\#|//)[^\n]*+)*+"
_NAME = r"""(?:[^\n=]{1,80}+=|\w++:|[^\n]{0,200}?["']\w++["']:|return\b)"""
_ALONE = r"""["'][^"'\n,;]{3,}+["'],?[ \t]*+(?:\#[^\n]*+)?(?:\n\s*+|\Z)"""
_OPENING = re.compile(
    rf"""^[ \t]*+(?:{_NAME}[ \t]*+)?(?:[\w.]++\(\s*+)*+(?:
        (?P<outer>[\[({{]){_GAP}(?=[\[({{](?![\])}}])|{_STRING}(?!:)|list\()  # rows inside brackets
        |(?=\[[^\[\]\n]++\],?[ \t]*+\n\s*+\[[^\[\]\n]++\],?[ \t]*+$)    # a list on each line
        |(?=\[[-+\d\s.,]++;)                                            # MATLAB
        |(?<![^\n \t])(?<!=[ ])                                         # strings, without the brackets
            (?=(?:{_ALONE}){{2}}|["'“‘](?i:[SFGH]{{2,}}+)["'”’])
    )""",
    re.MULTILINE | re.VERBOSE,
)
_ROW = re.compile(
    rf"""[\[({{](?P<cells>(?:[^\[\](){{}}"']++|{_STRING})*+)[\])}}]
        |(?P<call>list\()?(?P<text>{_STRING})(?(call)\))""",
    re.VERBOSE,
)
_CELL = re.compile(rf"{_STRING}|[^\s,]++")
_SCALAR = re.compile(r"np\.\w{1,12}+\(([^()\[\]]{1,40}+)\)")  # how numpy prints a number inside a list
_SKIP = re.compile(_GAP)
_LONGEST_PREAMBLE = 4000


def _opening(text: str, start: int = 0) -> re.Match[str] | None:
    found = _OPENING.search(text, start, start + _LONGEST_PREAMBLE + 8 * MAX_SIDE)
    return found if found and not found[0].lstrip().startswith(("#", "//")) else None


def is_literal(text: str) -> bool:
    return _opening(text) is not None


def read(text: str) -> SymbolGrid:
    text = _SCALAR.sub(r"\1", text)
    opening = _opening(text)
    if not opening:
        raise InputError("holds no list of rows")
    rows: list[Row] = []
    prose, at, line = [text[: opening.end()]], opening.end(), text.count("\n", 0, opening.end()) + 1
    while found := _ROW.match(text, at):
        rows += _rows_in(found, line, at - text.rfind("\n", max(at - 200, 0), at))
        if len(rows) > MAX_SIDE or (found["cells"] and len(rows[-1].cells) > MAX_SIDE):
            raise error_at(line, 1, f"the list is too big; the limit is {MAX_SIDE}×{MAX_SIDE} cells")
        gap = _SKIP.match(text, found.end())
        assert gap
        prose.append(gap[0].strip(", \n"))
        at, line = gap.end(), line + text.count("\n", at, gap.end())
    if not rows or not (
        text[at : at + 1] in ("]", ")", "}") or (text[at : at + 1] in ";" and not opening["outer"])
    ):
        raise error_at(line, at - text.rfind("\n", 0, at), _fault(text[at : at + 40]))
    end, _, rest = text[at:].partition("\n")
    if end[1:].lstrip(") ").startswith(("*", "+", "-", ".T", "[")):
        raise error_at(
            line, 1, "the list is changed by the code after it, which is not run; print the result"
        )
    if rest and (second := _opening(rest)):
        words = rest[second.start() :].strip().partition("\n")[0][:30]
        cause = f"{words!r} is a list of rows too, like the one on line {rows[0].line}; keep only the map's"
        raise error_at(line + 1 + rest.count("\n", 0, second.start()), 1, cause)
    grid = replace(grid_of(_as_cells(rows)), prose="\n".join([*prose, end, rest[:_LONGEST_PREAMBLE]]))
    if not grid.delimited and set("".join(grid.symbols).upper()) <= set("SFGH"):
        grid = replace(grid, map_format="frozen-lake")
    has_code = ":" in end.partition("#")[0] or not _SKIP.fullmatch(rest.strip(")]}; \n"))
    return grid.noting(f"what follows the grid on line {line} is not read") if has_code else grid


def _rows_in(found: re.Match[str], line: int, column: int) -> list[Row]:
    if found["text"]:
        return [Row(line, found["text"][1:-1], column + 1)]
    inside = found["cells"]
    if len(inside) > 32 * MOST_CELLS and ";" not in inside:
        raise error_at(line, column, f"this row is too long; the limit is {MAX_SIDE}×{MAX_SIDE} cells")
    if re.search("[\"'“‘]", inside):
        cells = [cell[1:-1] if cell[0] in "\"'“‘" else cell for cell in _CELL.findall(inside)]
        is_one_string = len(cells) == 1 and len(cells[0]) > 2
        return [Row(line, cells[0] if is_one_string else list(map(str.strip, cells)))]
    if "..." in inside:
        raise error_at(line, column, _fault("..."))
    if worked := re.search(r"\bfor\b|\w\s*+\*", inside):
        raise error_at(line, column, _fault(worked[0]))
    parts = inside.strip().removesuffix(";").split(";", MOST_CELLS)
    return [Row(line, part.replace(",", " ").split(maxsplit=MOST_CELLS)) for part in parts]


def _fault(ahead: str) -> str:
    if not ahead:
        return "the list is never closed"
    if ahead.startswith("..."):
        return "numpy left cells out of this printout; save the array with numpy.save"
    if re.match(r"[\[({][^\])}]*[\[({]", ahead):
        return "the brackets nest more deeply than rows of cells, or a row is not closed"
    if ahead[0] in "[({\"'":
        return "this row is not closed"
    return f"{ahead.splitlines()[0][:20]!r} is not a row of cells; code is not run, so print the result"


def _as_cells(rows: list[Row]) -> list[Row]:
    """Strings have one character a cell, unless they are split like a table's lines."""
    lines = [Line(row.line, row.cells) for row in rows if isinstance(row.cells, str)]
    if len(lines) < len(rows):
        return [row._replace(cells=list(row.cells)) for row in rows] if lines else rows
    decline_thin_walls(lines)
    if all(not line.text[1::2].strip() for line in lines):
        return [Row(line.number, line.text[::2]) for line in lines]
    delimiter = delimiter_of(lines) if any(line.text.strip() for line in lines) else None
    if delimiter and (delimiter != " " or any(re.search(r"\d", line.text) for line in lines)):
        return [Row(line.number, split(line, delimiter)) for line in lines]
    return rows
