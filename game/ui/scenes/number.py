"""The box in which a slider's number is typed."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from agents.declare import Knob
from agents.errors import InputError
from game.ui.numbers import plain
from game.ui.scenes.dialogs import Ask

if TYPE_CHECKING:
    from game.ui.app import App


def parse_number(knob: Knob, text: str) -> float:
    """Takes a true minus sign and, for fractions, a decimal comma."""
    kind = "a whole number" if knob.whole else "a number"
    try:
        value = float(text.replace("−", "-").replace(",", "_" if knob.whole else "."))
    except ValueError:
        value = float("nan")
    if not knob.low <= value <= knob.high or (knob.whole and not value.is_integer()):
        raise InputError(f"{knob.title} must be {kind} from {plain(knob.low)} to {plain(knob.high)}.")
    return int(value) if knob.whole else value


def number_dialog(app: "App", knob: Knob, value: float, first: str, set_to: Callable[[float], object]) -> Ask:
    note = f"{knob.help[:1].upper()}{knob.help[1:]}. From {plain(knob.low)} to {plain(knob.high)}."
    dialog = Ask(
        app, knob.title, f"{value:.10g}", lambda text: set_to(parse_number(knob, text)), note, limit=24
    )
    if first:
        dialog.typed(first)
    return dialog
