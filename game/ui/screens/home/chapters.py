"""The campaign on the home screen: a row for each chapter, and a stepping stone for each puzzle."""

from collections.abc import Callable
from functools import partial

from pygame import FRect, Vector2

from game.files.campaign import Chapter, built_in_puzzle, chapters
from game.ui.gui import Control, Gui
from game.ui.layout import inset, rows, take_left, take_right
from game.ui.library.career import Career
from game.ui.panels.medals import medal_row
from game.ui.theme import BODY, INK, LARGE, SMALL, THEMES, mix
from game.ui.walker import draw_walker

_TALLEST_ROW, _WIDEST_STONE, _STONE = 104, 62, 19


def chapter_rows(gui: Gui, rect: FRect, career: Career, play: Callable[[str], object]) -> None:
    listed = chapters()
    rect = FRect(rect.topleft, (rect.w, min(rect.h, len(listed) * _TALLEST_ROW)))
    most = max(len(chapter.puzzles) for chapter in listed)
    pitch, upcoming = min(_WIDEST_STONE, rect.w * 0.56 / most), career.upcoming()
    for number, (chapter, row) in enumerate(zip(listed, rows(rect, len(listed), 8), strict=True), 1):
        gui.canvas.panel(row)
        area = inset(row, 16, 0)
        path, pointed = take_right(area, pitch * most, 10), None
        gui.canvas.line(
            (path.x + pitch / 2, path.centery - 9),
            (path.x + pitch * (len(chapter.puzzles) - 0.5), path.centery - 9),
            gui.canvas.theme.line,
            2,
        )
        for index, puzzle in enumerate(chapter.puzzles, 1):
            place, name = take_left(path, pitch), f"puzzle {puzzle}"
            hovered = gui.add(Control(name, inset(place, 1, 6), partial(play, puzzle)))
            if hovered or (gui.focus == name and not pointed):
                pointed = puzzle
            _stone(gui, place, career, puzzle, index, puzzle == upcoming, hovered)
            gui.ring(name, inset(place, 5, 9))
        _words(gui, area, number, chapter, pointed, career)


def _words(gui: Gui, area: FRect, number: int, chapter: Chapter, puzzle: str | None, career: Career) -> None:
    canvas, theme, y = gui.canvas, gui.canvas.theme, area.centery
    title = canvas.text(
        f"{number}  {chapter.title}", (area.x, y - 20), LARGE - 1, None, "Semibold", width=area.w - 22
    )
    if all(map(career.solved, chapter.puzzles)):
        canvas.icon("check", (title.right + 14, y - 19), 14, theme.good)
    if puzzle:
        canvas.text(
            built_in_puzzle(puzzle).title, (area.x, y + 6), BODY, theme.accent, "Semibold", width=area.w
        )
    else:
        canvas.paragraph(chapter.about, FRect(area.x, y - 4, area.w, 40), SMALL, theme.muted)


def _stone(
    gui: Gui, place: FRect, career: Career, puzzle: str, number: int, upcoming: bool, hovered: bool
) -> None:
    canvas, theme, solved = gui.canvas, gui.canvas.theme, career.solved(puzzle)
    at, radius = Vector2(place.centerx, place.centery - 9), min(_STONE, place.w * 0.38) + 2 * hovered
    if upcoming:
        draw_walker(canvas, at, radius, "agent", Vector2(), "delighted" if hovered else "calm")
    elif solved:
        canvas.disc(at, radius, THEMES["dark"].gold)
        canvas.icon("check", at, radius * 0.9, INK)
    else:
        canvas.disc(at, radius, mix(theme.raised, theme.text, 0.12 * hovered))
        canvas.text(str(number), at, BODY + 1, theme.muted, "Semibold", "center")
    medal_row(canvas, at + Vector2(0, 32), 15, career.medals(puzzle))
