"""The nine actions of a joystick: each of two axes goes one way, the other, or neither."""

from agents.support.jit import inline


def stick_names(neither: str) -> tuple[str, ...]:
    words = [
        (vertical, horizontal) for vertical in ("down", "", "up") for horizontal in ("left", "", "right")
    ]
    return tuple("-".join(filter(None, pair)) or neither for pair in words)


def stick_action(horizontal: int, vertical: int) -> int:
    return 3 * (vertical + 1) + horizontal + 1


@inline
def lean_of(action: int) -> tuple[int, int]:
    """The inverse of `stick_action`: (horizontal, vertical), where right and up are 1."""
    return action % 3 - 1, action // 3 - 1
