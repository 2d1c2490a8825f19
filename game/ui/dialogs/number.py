"""The box in which a slider's number is typed."""

from collections.abc import Callable

from agents.support.declare import Knob
from agents.support.errors import InputError
from game.ui.dialogs.basic import Ask
from game.ui.numbers import plain
from game.ui.shell import Shell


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


def ask_number(shell: Shell, knob: Knob, value: float, first: str, set_to: Callable[[float], object]) -> None:
    about = f"{knob.help[:1].upper()}{knob.help[1:]}. " * bool(knob.help)
    note = f"{about}From {plain(knob.low)} to {plain(knob.high)}."
    dialog = Ask(
        shell, knob.title, f"{value:.10g}", lambda text: set_to(parse_number(knob, text)), note, limit=24
    )
    if first:
        dialog.typed(first)
    shell.open(dialog)
