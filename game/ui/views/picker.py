"""Choosing one of a state's feasible actions, by keyboard or by mouse."""

from collections.abc import Callable, Sequence
from functools import partial

from pygame import FRect

from game.ui.gui import Control, Gui
from game.ui.keys import DIRECTIONS, Command, Key, Press

# Takes an action for a person. None only asks for the wheel: the agent waits, where they can see it.
Choose = Callable[[int | None], object]


class Picker:
    """Arrows move a mark along the actions and Enter takes it. One called "left" needs only its arrow."""

    def __init__(self) -> None:
        self._offered: tuple[int, ...] = ()
        self._names: Sequence[str] = ()
        self._marked: int | None = None

    def offer(self, actions: Sequence[int], names: Sequence[str]) -> None:
        """Call it at every drawing, with the feasible actions in the order shown, and all actions' names."""
        self._offered, self._names = tuple(actions), names

    @property
    def marked(self) -> int | None:
        """The action that Enter would take, for the view to show. None until a key has been pressed."""
        if self._marked is None or not self._offered:
            return None
        return self._marked if self._marked in self._offered else self._offered[0]

    def target(self, gui: Gui, rect: FRect, action: int, choose: Choose) -> bool:
        """Let a click there take the action. Returns whether to show it as pointed at."""
        control = Control(f"take {action}", rect, partial(self._clicked, choose, action), focusable=False)
        return gui.add(control) or action == self.marked

    def commands(self, choose: Choose, hint: str) -> list[Command]:
        marked = self.marked
        take = [] if marked is None else [Command(Key.USE, partial(choose, marked), "Take it")]
        return [Command(Key.MOVE, hint=hint, on_press=partial(self._arrow, choose)), *take]

    def unmark(self) -> None:
        self._marked = None

    def _clicked(self, choose: Choose, action: int) -> None:
        self._marked = None
        choose(action)

    def _arrow(self, choose: Choose, press: Press) -> None:
        offered, marked = self._offered, self.marked
        by_name = {self._names[action].lower(): action for action in offered}
        if by_name.keys() <= DIRECTIONS.keys():
            choose(by_name.get(press.chord))
            return
        right, up = press.direction
        self._marked = offered[0 if marked is None else (offered.index(marked) + right - up) % len(offered)]
        choose(None)
