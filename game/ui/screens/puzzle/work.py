"""The answer in hand, with its undo."""

from collections.abc import Callable

from agents.support.errors import InputError
from game.play.puzzles.attempt import Attempt
from game.ui.gui import Gui
from game.ui.shell import Shell

_MOST_UNDONE = 500


class Work:
    def __init__(self, shell: Shell, gui: Gui, attempt: Attempt, changed: Callable[[], object]) -> None:
        self._shell, self._gui, self._changed = shell, gui, changed
        self.attempt = attempt
        self.past: list[Attempt] = []
        self._future: list[Attempt] = []
        self._stroke: object = None

    def change(self, attempt: Attempt) -> None:
        """The changes of one drag undo together."""
        if attempt.level == self.attempt.level:
            return
        if self._gui.stroke is not self._stroke:
            self.past = [*self.past[-_MOST_UNDONE:], self.attempt]
        self.attempt, self._stroke, self._future = attempt, self._gui.stroke, []
        self._changed()

    def offer(self, make: Callable[[], Attempt], sound: str | None = "place") -> bool:
        """Returns whether the puzzle allows it. If not, the player is told why."""
        try:
            attempt = make()
        except InputError as error:
            self._shell.say(f"{str(error)[:1].upper()}{str(error)[1:]}.", here=True)
            self._shell.sounds.play("bump")
            return False
        self._shell.sounds.play(sound)
        self.change(attempt)
        return True

    def travel(self, back: bool) -> None:
        source, target = (self.past, self._future) if back else (self._future, self.past)
        if source:
            target.append(self.attempt)
            self.attempt, self._stroke = source.pop(), None
            self._changed()
