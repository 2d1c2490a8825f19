"""A puzzle's dials and choices, in the side panel."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from pygame import FRect

from game.play.puzzles.dials import Dial, note_on
from game.play.puzzles.routes import actions_in, problem_of
from game.ui.gui import Control, Gui
from game.ui.keys import Key, Press
from game.ui.layout import columns, inset, take_top
from game.ui.screens.puzzle.work import Work
from game.ui.theme import BODY, CONTROL_RADIUS, ROW_HEIGHT, SLIDER_HEIGHT, SMALL
from game.ui.widgets.buttons import button, cycler
from game.ui.widgets.slider import AskNumber, slider

_MOST_BUTTONS, _MOST_STATES = 12, 200


def _typeset(label: str) -> str:
    return "automatic" if label == "unset" else f"−{label[1:]}" if label.startswith("-") else label


def draw_dial(gui: Gui, rest: FRect, work: Work, dial: Dial, ask: AskNumber) -> None:
    value = work.attempt.value(dial.name)

    def turn_to(index: int) -> None:
        work.offer(partial(work.attempt.turn, dial.name, dial.stops[index]), "step")

    def set_to(number: float) -> None:
        turn_to(min(range(len(dial.stops)), key=lambda index: abs(float(dial.stops[index]) - number)))

    if dial.knob and dial.knob.low < dial.knob.high:
        shown = dial.knob.low if value is None else float(value)
        card, first = take_top(rest, SLIDER_HEIGHT + 24, 12), len(gui.controls)
        gui.canvas.box(card, gui.canvas.theme.raised, CONTROL_RADIUS)
        knob = replace(dial.knob, help=dial.title)
        slider(gui, inset(card, 14, 12), knob, shown, set_to, ask, _typeset(dial.label(value)))
        grip = gui.controls[first]
        typing = grip.typing

        def key(press: Press) -> bool:
            """From stop to stop, since they need not be multiples of the step."""
            if not press.direction[0]:
                return bool(typing and typing(press))
            set_to(shown + press.direction[0] * knob.step * (10 if press.chord in Key.JUMP.chords else 1))
            return True

        grip.key = key
    elif len(dial.stops) > _MOST_BUTTONS:
        cycler(
            gui, take_top(rest, ROW_HEIGHT, 12), dial.title, dial.labels, dial.stop_at(value) or 0, turn_to
        )
    else:
        _choices(gui, rest, dial.title, [*map(_typeset, dial.labels)], dial.stop_at(value), turn_to)
    if note := note_on(work.attempt.level, dial.name):
        take_top(rest, gui.canvas.paragraph(note, rest.move(0, -6), BODY), 8)


def _choices(
    gui: Gui,
    rest: FRect,
    title: str,
    labels: Sequence[str],
    chosen: int | None,
    choose: Callable[[int], object],
) -> None:
    """To the keyboard they are one control, which left and right turn."""
    take_top(rest, 6)
    canvas, top, first = gui.canvas, rest.copy(), len(gui.controls)
    canvas.text(title, take_top(rest, 20, 5).midleft, SMALL, canvas.theme.muted, width=rest.w)
    widest = max(canvas.measure(label, BODY, "Semibold") for label in labels) + 18
    across = min(max(int(rest.w // widest), 1), len(labels))
    for start in range(0, len(labels), across):
        for index, place in zip(
            range(start, len(labels)), columns(take_top(rest, 38, 5), across, 5), strict=False
        ):
            button(
                gui,
                place,
                labels[index],
                partial(choose, index),
                primary=index == chosen,
                name=f"{title} {index}",
            )
            if index == chosen:
                canvas.box(place, canvas.theme.text, 8, 2)
    for control in gui.controls[first:]:
        control.focusable = False

    def key(press: Press) -> bool:
        if press.chord not in ("left", "right"):
            return False
        choose(0 if chosen is None else min(max(chosen + press.direction[0], 0), len(labels) - 1))
        return True

    whole = FRect(top.x - 5, top.y - 3, top.w + 10, rest.y - top.y + 2)
    gui.add(Control(title, whole, key=key))
    gui.ring(title, whole)
    take_top(rest, 12)


def draw_policy(gui: Gui, rest: FRect, work: Work) -> None:
    """Where there are no cells to paint, each state's action is chosen from a list."""
    attempt = work.attempt
    problem = problem_of(attempt.world)
    for state in problem.standing.nonzero()[0][:_MOST_STATES].tolist():
        actions, at = {"at random": None, **actions_in(problem, state)}, problem.observation_of(state)
        numbers = list(actions.values())

        def choose(index: int, at: tuple[float, ...] = at, numbers: list[int | None] = numbers) -> None:
            work.offer(partial(work.attempt.paint, at, numbers[index]))

        row = take_top(rest, ROW_HEIGHT)
        cycler(gui, row, problem.state_name(state), list(actions), numbers.index(attempt.arrow(at)), choose)
