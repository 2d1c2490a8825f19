"""The lists that the Puzzle page opens: tiles, dials, places, bounds and hints."""

from collections.abc import Callable
from functools import partial
from typing import Any

from pygame import FRect

from agents.support.declare import Knob
from agents.support.errors import InputError
from game.play.puzzles.making import dials_to_offer, places_to_offer, with_table
from game.play.puzzles.table import name_of, places, table_of, variables_of
from game.ui.dialogs.basic import Ask, Choose, Option
from game.ui.dialogs.form import Form
from game.ui.gui import Gui
from game.ui.layout import take_top
from game.ui.numbers import plain
from game.ui.screens.level_screen import LevelScreen
from game.ui.theme import ROW_HEIGHT, SLIDER_HEIGHT
from game.ui.widgets.buttons import picker, switch
from game.ui.widgets.slider import slider
from game.worlds.level import Level
from game.worlds.puzzle import Puzzle

Stock = Callable[[Level], Level]  # adds the kinds of tile that are always worth offering
LONGEST_WORDS = 500
_PLACES = {
    "reach": ("Must reach", "A walk succeeds if it ends on one of these."),
    "avoid": ("Must avoid", "A walk fails if it enters one of these."),
}


class PuzzleForms:
    def __init__(self, screen: LevelScreen, stock: Stock) -> None:
        self._stock = stock
        self._screen, self._shell, self._live = screen, screen.shell, screen.live

    @property
    def table(self) -> Puzzle:
        return table_of(self._live.level)

    def change(self, label: str, stroke: object = None, **values: Any) -> None:
        self._live.edit(with_table(self._live.level, **values), f"puzzle's {label}", stroke)

    def named(self, key: str) -> tuple[str, ...]:
        """The places in `reach` or `avoid`."""
        problem = self._live.run.world.problem
        return places(problem, getattr(self.table, key)) if problem else ()

    def goal(self) -> None:
        note = "One plain sentence, which is all that the player is told."
        self._ask("Goal", self.table.goal, lambda text: self.change("goal", goal=text), note)

    def tiles(self) -> None:
        stocked = self._stock(self._live.level)

        def allow(gui: Gui, symbol: str, count: float) -> None:
            allowed = {each: n for each, n in (self.table.place | {symbol: int(count)}).items() if n}
            level = stocked.replace(puzzle=self.table)
            self._live.edit(with_table(level, place=allowed), "puzzle's tiles", gui.stroke)

        def rows(gui: Gui, rest: FRect) -> None:
            for symbol in stocked.tiles():
                key = f"cells.{symbol}.reward"
                pay = f", pays {plain(stocked.setting(key), signed=True)}" if stocked.knob(key) else ""
                title = _title(stocked, symbol) + pay
                knob, count = Knob(symbol, title, "", 0, 1000, 1, (0, 8)), self.table.place.get(symbol, 0)
                row, ask = take_top(rest, SLIDER_HEIGHT), self._screen.ask_number
                slider(gui, row, knob, count, partial(allow, gui, symbol), ask, None if count else "none")

        self._shell.open(Form(self._shell, "Tiles", "How many of each the player may put down.", rows))

    def dials(self) -> None:
        def choose(dials: tuple[str, ...]) -> None:
            stops = {name: stops for name, stops in self.table.stops.items() if name in dials}
            self.change("dials", dials=dials, stops=stops)

        offered = dials_to_offer(self._live.level)
        self._switches("Dials", "What the player may change.", offered, lambda: self.table.dials, choose)

    def places(self, key: str) -> None:
        (title, note), level, world = _PLACES[key], self._live.level, self._live.run.world
        other = "avoid" if key == "reach" else "reach"

        def choose(chosen: tuple[str, ...]) -> None:
            rest = tuple(place for place in self.named(other) if place not in chosen)
            self.change(key, None, **{key: chosen or "", other: rest or ""})

        def typed(text: str) -> None:
            chosen = tuple(filter(None, map(str.strip, text.split(";"))))
            for place in chosen:
                if world.problem and not world.problem.states_at(place).any():
                    raise InputError(f"There is no state called {place}.")
            choose(chosen)

        def offer(listed: list[str] | None) -> None:
            if listed is None:
                self._ask(title, "; ".join(self.named(key)), typed, f"{note} Put ; between states' names.")
                return
            every = dict.fromkeys((*listed, *self.named(key)))
            titles = {place: _title(level, place) if level.tiles() else place for place in every}
            told = note if titles else "This level has no such place yet."
            self._switches(title, told, titles, partial(self.named, key), choose)

        self._screen.work_on_level(partial(places_to_offer, world, key == "reach"), offer)

    def bounds(self, key: str, title: str) -> None:
        world = self._live.run.world
        names = list(variables_of(world, world.problem) if world.problem else world.variables)

        def accept(name: str, text: str) -> None:
            bounds = {each: pair for each, pair in getattr(self.table, key).items() if each != name}
            self.change("bounds", None, **{key: bounds | ({name: _range_in(text)} if text else {})})

        def rows(gui: Gui, rest: FRect) -> None:
            for name in names:
                pair, label = getattr(self.table, key).get(name), name.replace("_", " ").capitalize()
                text, note = "{:g} to {:g}".format(*pair) if pair else "", "Such as -1 to 0.5. Empty is any."
                ask = partial(self._ask, label, text, partial(accept, name), note)
                picker(gui, take_top(rest, ROW_HEIGHT), label, text or "any", ask)

        when = "at every step" if key == "keep" else "at its last step"
        self._shell.open(Form(self._shell, title, f"A run succeeds only if these hold {when}.", rows))

    def hints(self) -> None:
        hints = self.table.hints

        def write(index: int) -> None:
            def accept(text: str) -> None:
                self.change("hints", hints=(*hints[:index], *filter(None, [text]), *hints[index + 1 :]))

            note = "They are shown one at a time, on request. Empty removes it."
            self._ask(f"Hint {index + 1}", "".join(hints[index : index + 1]), accept, note)

        options = [Option(text, partial(write, index)) for index, text in enumerate((*hints, "Add a hint…"))]
        if hints:
            self._shell.open(Choose(self._shell, "Hints", options))
        else:
            write(0)

    def _ask(self, title: str, text: str, accept: Callable[[str], object], note: str) -> None:
        self._shell.open(Ask(self._shell, title, text, accept, note, LONGEST_WORDS))

    def _switches(
        self,
        title: str,
        note: str,
        labels: dict[str, str],
        chosen: Callable[[], tuple[str, ...]],
        choose: Callable[[tuple[str, ...]], object],
    ) -> None:
        def turn(name: str, on: bool) -> None:
            choose((*chosen(), name) if on else tuple(each for each in chosen() if each != name))

        def rows(gui: Gui, rest: FRect) -> None:
            for name, label in labels.items():
                switch(gui, take_top(rest, ROW_HEIGHT), label, name in chosen(), partial(turn, name))

        self._shell.open(Form(self._shell, title, note, rows))


def _title(level: Level, symbol: str) -> str:
    """With its symbol on the map only where two kinds of tile have one name."""
    name = name_of(level, symbol)
    shared = sum(name_of(level, other) == name for other in level.tiles()) > 1
    return name.capitalize() + f" ({symbol})" * shared


def _range_in(text: str) -> tuple[float, float]:
    try:
        low, high = map(float, text.replace("−", "-").split("to"))
    except ValueError:
        raise InputError("Type two numbers, such as -1 to 0.5.") from None
    if not low <= high:
        raise InputError("The least comes first.")
    return low, high
