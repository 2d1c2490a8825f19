"""The strip under the board: the creature's face, and what is going on in plain words."""

import math
from typing import NamedTuple

from pygame import FRect, Vector2

from game.play.coach.advice import counted
from game.play.puzzles.attempt import Attempt
from game.play.puzzles.showing import Moment
from game.play.snapshot import Feeling, Snapshot
from game.ui.canvas import LINE_SPACING
from game.ui.gui import Gui
from game.ui.layout import inset, take_left, take_right, take_top
from game.ui.numbers import reward_label
from game.ui.theme import BODY, SMALL, TITLE
from game.ui.walker import draw_walker

NARRATOR_HEIGHT = 104
_COLOURS = {
    "values": "Brighter cells are worth more to it.",
    "policy": "Each arrow is the move that it likes best there.",
    "visits": "It has been to yellow cells most, and to dark ones least.",
}


class Remark(NamedTuple):
    title: str
    text: str
    feeling: Feeling = "calm"
    figure: tuple[str, str] | None = None  # a label and a number


def instructions(attempt: Attempt) -> Remark:
    table = attempt.table
    drawn = bool(table.habit and attempt.level.shape and not attempt.answer.moves)
    habit = " The line is the way that it goes now." * drawn
    if table.guess:
        return Remark("Guess first", "Pick an answer, and then see what it really does.", "curious")
    if table.play == "walk":
        text = "You see only where you have been. That is all the creature ever gets."
        walked = attempt.route.episodes[-1] if attempt.route.episodes else ()
        return Remark("Your turn", text, "curious", ("Moves", f"{len(walked):,}"))
    if table.play == "teach":
        tiles = " and put tiles on the floor" * bool(table.place)
        text = f"Walk the moves that it should learn{tiles}, then press Run.{habit}"
        if attempt.moves_left and (moves := attempt.route.moves) and moves[-1].terminated:
            text = "Press Run, or walk on to give it another lesson from the start."
        return Remark("It is watching you", text, "curious", ("Moves left", f"{attempt.moves_left:,}"))
    if table.play == "paint":
        how = "Click a cell to paint one, and again to turn it" if attempt.level.shape else "Choose some"
        text = f"It follows your arrows, and moves at random where there is none. {how}. Then press Run."
        return Remark("Show it the way", text)
    tools = " and ".join(
        ["Put tiles on the floor"] * bool(table.place) + ["change the settings"] * bool(table.dials)
    )
    text = f"{tools.capitalize()}, then press Run." if tools else "Press Run."
    return Remark(
        "It wants only to be paid", text + (habit or " Or run it as it is, and see what goes wrong.")
    )


def colour_key(snapshot: Snapshot) -> str:
    return " ".join(_COLOURS.get(name, "") for name in snapshot.overlays) * bool(snapshot.level.shape)


def commentary(moment: Moment, attempt: Attempt) -> Remark:
    steps = "Steps", f"{moment.steps:,}"
    if moment.kind == "search":
        return Remark("It is searching", "It knows nothing yet, so it tries things.", moment.feeling, steps)
    if moment.kind == "discovery":
        text = f"That took {counted(moment.steps, 'step')}. Now it has something to remember."
        return Remark("It found it!", text, moment.feeling, steps)
    colours = colour_key(moment.snapshot)
    if moment.kind == "practice":
        again = "It starts afresh a few times, so that luck does not decide." * (not attempt.world.problem)
        return Remark("It is practising", colours or again, moment.feeling, steps)
    text = (
        "It follows your arrows."
        if attempt.table.play == "paint"
        else "No more experiments: it does what it thinks best."
    )
    paid = "Paid so far", reward_label(round(moment.paid, 6))
    return Remark("The test", f"{text} {colours}", moment.feeling, paid)


def narrate(gui: Gui, rect: FRect, remark: Remark, lively: bool) -> None:
    canvas, theme = gui.canvas, gui.canvas.theme
    canvas.panel(rect)
    area = inset(rect, 18, 8)
    hop = abs(math.sin(6 * gui.now)) * 6 * lively
    draw_walker(
        canvas,
        Vector2(take_left(area, 66, 18).center) - (0, hop),
        30,
        "agent",
        Vector2(0.6, -0.5),
        remark.feeling,
    )
    if remark.figure:
        box = take_right(area, 130, 12)
        canvas.text(remark.figure[0], (box.right, box.centery - 18), SMALL, theme.muted, anchor="midright")
        canvas.text(
            remark.figure[1], (box.right, box.centery + 10), TITLE + 4, weight="Semibold", anchor="midright"
        )
    size = next(
        (size for size in (BODY + 2, BODY) if len(canvas.wrap(remark.text, area.w, size)) <= 2), SMALL
    )
    height = min(len(canvas.wrap(remark.text, area.w, size)) * size * LINE_SPACING + 26, area.h)
    take_top(area, (area.h - height) / 2)
    canvas.text(remark.title, take_top(area, 26).midleft, BODY + 3, weight="Semibold", width=area.w)
    canvas.paragraph(remark.text, area, size, theme.text)
