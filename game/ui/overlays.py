"""The overlays and their keys."""

from game.ui.keys import Key

OVERLAYS = {
    "values": (Key.VALUES, "Values"),
    "policy": (Key.POLICY, "Policy"),
    "q": (Key.Q, "Q per action"),
    "visits": (Key.VISITS, "Visits"),
    "error": (Key.ERROR, "Error vs exact"),
}
_FILLS = ("error", "visits", "q", "values")  # each colours the whole board, and hides those after it


def fill_of(overlays: tuple[str, ...]) -> str | None:
    return next((name for name in _FILLS if name in overlays), None)


def showing(overlays: tuple[str, ...], name: str) -> bool:
    return fill_of(overlays) == name if name in _FILLS else name in overlays


def toggled(overlays: tuple[str, ...], name: str) -> tuple[str, ...]:
    """Turning a fill on replaces any other, except that the value map waits underneath."""
    if showing(overlays, name):
        return tuple(other for other in overlays if other != name)
    replaced = {name, *(_FILLS[:-1] if name in _FILLS else ())}
    return (*(other for other in overlays if other not in replaced), name)
