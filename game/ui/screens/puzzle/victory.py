"""The side panel after a win: the medals, and the field's word for the idea."""

from pygame import FRect, Vector2

from game.files.campaign import chapters, puzzle_names
from game.play.puzzles.verdict import Verdict, medals_of
from game.ui.gui import Gui
from game.ui.layout import take_left, take_top
from game.ui.library.career import Career
from game.ui.numbers import plain
from game.ui.panels.medals import medal
from game.ui.theme import BODY, LARGE, SMALL, TITLE
from game.worlds.puzzle import Puzzle

MEDAL_SECONDS = 0.45  # between one medal and the next


def milestone(name: str, career: Career) -> str:
    """Words for the end of a chapter or of the campaign, if this win is one."""
    if name in puzzle_names() and career.upcoming() is None:
        onward = "On Home, try the Course, play a match, or make a puzzle from New maze."
        return f"You have finished the campaign! {career.tally()}. {onward}"
    for number, chapter in enumerate(chapters(), 1):
        solved = sum(map(career.solved, chapter.puzzles))
        if name in chapter.puzzles and solved == len(chapter.puzzles):
            return f"Chapter {number} complete: {chapter.title}!"
        if name == chapter.puzzles[-1]:
            return f"End of chapter {number}: {solved} of {len(chapter.puzzles)} solved."
    return ""


def par_of(table: Puzzle, name: str) -> str:
    par = getattr(table.par, name)
    unit = "arrows" if name == "moves" and table.play == "paint" else name
    return f"{plain(par)} {unit[:-1] if par == 1 else unit}"


def against_par(table: Puzzle, name: str, spent: float) -> str:
    """A creature's steps are a mean over all its walks, and need not be those of the walk on show."""
    verb = "it averages" if name == "steps" and table.play != "walk" else "you used"
    return f"Par is {par_of(table, name)}; {verb} {plain(round(spent, 1))}"


def draw_victory(gui: Gui, rest: FRect, table: Puzzle, verdict: Verdict, age: float, news: str) -> None:
    canvas, theme = gui.canvas, gui.canvas.theme
    canvas.text("Solved!", take_top(rest, 44, 4).midleft, TITLE + 12, theme.good, "Bold")
    if news:
        take_top(rest, canvas.paragraph(news, rest, BODY + 2, theme.gold), 8)
    for index, name in enumerate(medals_of(table)):
        row, since = take_top(rest, 40, 2), age - (index + 1) * MEDAL_SECONDS
        won, swell = name in verdict.medals, round(max(1 - since / 0.25, 0) * 4) / 8
        medal(
            canvas,
            Vector2(take_left(row, 36, 10).center),
            34 * (1 + swell * (won and since >= 0)),
            won and since >= 0,
        )
        met = "That is the answer" if table.guess else "The goal is met"
        words = against_par(table, name, verdict.spent.get(name, 0)) if index else met
        canvas.text(words, row.midleft, BODY + 1, theme.text if won else theme.muted, width=row.w)
    take_top(rest, 12)
    if table.idea:
        canvas.text("This is called", take_top(rest, 20).midleft, SMALL, theme.muted)
        take_top(rest, canvas.paragraph(table.idea, rest, LARGE + 1, theme.accent), 4)
    take_top(rest, canvas.paragraph(table.explanation, rest, BODY + 1))
