"""What is the grid? Tells from the contents how it is written down, and hands it to that reader."""

import re
from dataclasses import replace

from agents.support.errors import InputError
from game.files.maps import array, characters, headers, literal, picture, table, workbook
from game.files.maps.grid import SymbolGrid
from game.files.maps.rows import Line, Row, lines_of, without_blank_ends
from game.files.maps.symbols import has_words
from game.files.maps.thin_walls import decline_thin_walls

_NOT_READ = {
    (b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"): "a picture, but not a PNG; save it as one",
    (b"\xd0\xcf\x11\xe0",): "an old or password-protected Office file; save it as .xlsx or .csv",
    (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05"): "a pickle, which could run code; use numpy.save",
    (b"%PDF-",): "a PDF; copy the map out of it as text",
}
_R_LABEL = re.compile(r"\[(?:,(\d++)|(\d++),)\]")  # as R prints a matrix
_LONGEST_CAPTION = 20  # lines


def grid_in_bytes(data: bytes, map_format: str | None) -> SymbolGrid | None:
    """None if the file may be text."""
    if map_format == "png" or data.startswith(picture.SIGNATURE):
        return picture.read(data)
    if data.startswith(array.SIGNATURE):
        return array.read(data)
    if data.startswith(workbook.SIGNATURE):
        return workbook.read(data, map_format)
    for signatures, kind in _NOT_READ.items():
        if data.startswith(signatures):
            raise InputError(f"is {kind}")
    return None


def is_code(text: str) -> bool:
    return literal.is_literal(text) or headers.block_opening(text) is not None


def grid_in_text(text: str, map_format: str | None) -> SymbolGrid:
    # Web pages turn spaces into no-break spaces, and put an invisible mark after an emoji.
    text = text.replace("\xa0", " ").replace("\ufe0f", "")
    if map_format == "moving-ai" or headers.MOVING_AI.match(text):
        return replace(headers.moving_ai(lines_of(text)), map_format="moving-ai")
    if opening := headers.block_opening(text):
        lines, around = headers.block(text, opening)
        if opening[0].lstrip().lower().startswith("grid:") and (rules := headers.berkeley_rules(around)):
            grid = _in_lines(lines, map_format or "spreadsheet")
            return replace(grid, rules=rules, map_format="spreadsheet" if grid.delimited else None)
        return replace(_in_lines(lines, map_format), prose=around)
    if text.lstrip().startswith("[,1]"):
        text = _R_LABEL.sub(r"\1\2", text)
    if literal.is_literal(text):
        return literal.read(text)
    lines, caption = _above_caption(lines_of(text))
    notes = [f"line {line.number} and those after it are taken for a caption" for line in caption[:1]]
    if headers.has_size_line(lines):
        notes.append(f"line {lines[0].number} is taken for the map's size")
        lines = without_blank_ends(lines[1:])
    try:
        grid = _in_lines(lines, map_format).noting(*notes)
    except InputError:
        headers.refuse_number_lines(lines)
        raise
    if not grid.delimited:  # where spaces are cells, a header can pass for rows
        headers.refuse_number_lines(lines)
    return replace(grid, prose="\n".join([grid.prose, *(line.text for line in caption)]))


def _above_caption(lines: list[Line]) -> tuple[list[Line], list[Line]]:
    """A caption is words after a blank line, under something that is not words."""
    end = len(lines)
    while end > max(len(lines) - _LONGEST_CAPTION, 1) and (
        has_words(lines[end - 1].text) or not lines[end - 1].text.strip()
    ):
        end -= 1
    caption = without_blank_ends(lines[end:])
    if caption and not lines[end].text.strip() and not has_words(lines[end - 1].text):
        return lines[:end], caption
    return lines, []


def _in_lines(lines: list[Line], map_format: str | None) -> SymbolGrid:
    if boxed := table.boxed_rows(lines):
        return table.read(boxed, "|", map_format)
    if not map_format:
        decline_thin_walls(lines)
    delimiter = table.delimiter_of(lines)
    if delimiter == " " and (spread := _spread_characters(lines)):
        return characters.read(spread)
    if delimiter == " " and map_format in ("text", "pacman"):
        delimiter = None
    if delimiter or map_format == "spreadsheet":
        rows = [Row(line.number, table.split(line, delimiter or " ")) for line in lines]
        return table.read(rows, delimiter or " ", map_format)
    return characters.read(lines)


def _spread_characters(lines: list[Line]) -> list[Line] | None:
    """What `" ".join(row)` prints, when some of the cells are spaces too."""
    indent = min(len(line.text) - len(line.text.lstrip()) for line in lines if line.text.strip())
    if any(line.text[indent + 1 :: 2].strip() for line in lines):
        return None
    if (
        not any("   " in line.text.strip() for line in lines)
        or len({len(line.text.split()) for line in lines}) < 2
    ):
        return None
    return [Line(number, text[indent::2]) for number, text in lines]
