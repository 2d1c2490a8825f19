"""Edits a table of transitions, on its diagram or in the side panel."""

from collections.abc import Callable, Sequence
from functools import partial

from pygame import FRect

from agents.catalogue import Settings
from agents.support.declare import changed, knobs
from agents.support.errors import InputError
from game.ui.dialogs.basic import Ask, Choose, Option
from game.ui.keys import Command, Key, Press
from game.ui.layout import take_bottom, take_top
from game.ui.numbers import plain
from game.ui.screens.editor.editor import Editor
from game.ui.screens.editor.state_page import StatePage
from game.ui.screens.level_screen import LevelScreen
from game.ui.theme import BUTTON_HEIGHT, GAP, SLIDER_HEIGHT
from game.ui.views.mdp.view import MdpView
from game.ui.widgets.buttons import button_row
from game.ui.widgets.slider import slider
from game.worlds.finite.table import edits
from game.worlds.finite.table.edits import Part
from game.worlds.finite.table.level import TableLevel
from game.worlds.finite.table.transitions import LONGEST_NAME, number_of

MOST_EDITED = 20_000  # transitions; an edit of more would hold up a frame
_MOST_LISTED = 48  # states to choose from; among more, one is typed
_NUDGE = 0.02  # of the board


class MdpEditor(Editor):
    def __init__(self, screen: LevelScreen) -> None:
        super().__init__(screen)
        self.pages["Rules"] = self._rules
        self.pages, self.page = {"State": StatePage(self, MOST_EDITED).draw, **self.pages}, "State"

    @property
    def level(self) -> TableLevel:
        assert isinstance(self.live.level, TableLevel)
        return self.live.level

    @property
    def view(self) -> MdpView:
        assert isinstance(self.screen.view, MdpView)
        return self.screen.view

    @property
    def _editable(self) -> bool:
        return len(self.level.transitions) <= MOST_EDITED

    @property
    def part(self) -> Part:
        """What is selected or, if an edit has removed that, the nearest thing that is left."""
        table, part = self.level.transitions, self.view.pointing.selected
        if part is None or part.state not in table.numbers:
            return Part(table.states[self.level.starting()[0][0]])
        return next(
            (each for each in (part, Part(*part[:2])) if edits.rows_of(self.level, each)), Part(part.state)
        )

    def _rules(self, rest: FRect) -> None:
        place, knob = take_top(rest, SLIDER_HEIGHT), knobs(Settings)["gamma"]
        slider(self.gui, place, knob, self.live.run.gamma, self._set_discount, self.screen.ask_number)

    def _set_discount(self, gamma: float) -> None:
        level = self.level
        self.live.edit(level.replace(agent=changed(level.agent, gamma=gamma)), "gamma", self.gui.stroke)

    def opened(self) -> None:
        self.view.pointing.edit = self.change if self._editable else None

    def closed(self) -> None:
        self.view.pointing.edit = self.view.pointing.selected = None

    def update(self) -> None:
        if self._editable:
            self.view.pointing.selected = self.part

    def mouse_hints(self) -> Sequence[tuple[str, str]]:
        return (("Click", "Select, or change a number"), ("Drag", "Move"))[: 2 * self._on_diagram]

    @property
    def _on_diagram(self) -> bool:
        return self.view.board is self.view.diagram

    def commands(self) -> list[Command]:
        if not self._editable:
            return []
        adders = {"s": self._add_state, "a": self._add_action, "o": self._add_outcome}
        return [
            Command(Key.MOVE, hint="Select", on_press=self._select),
            Command(Key.USE, self._enter, "Change"),
            Command(Key.ADD, hint="Add", on_press=lambda press: adders[press.chord]()),
            Command(Key.ERASE, self._delete),
            Command(Key.NUDGE, on_press=self._nudge),
        ]

    def tray(self, rect: FRect) -> None:
        if self._editable:
            part = self.part
            noun = "outcome" if part.next_state else "action" if part.action else "state"
            buttons = [
                ("Add a state", self._add_state),
                ("Add an action", self._add_action),
                ("Add an outcome", self._add_outcome if part.action else None),
                (f"Delete the {noun}", self._delete),
            ]
            button_row(self.gui, take_bottom(rect, BUTTON_HEIGHT, GAP), buttons)

    def apply(self, label: str, change: Callable[[TableLevel], TableLevel | tuple[TableLevel, Part]]) -> None:
        """States stay where they are on show, unless the change is to a number and so moves none."""
        level = self.level
        if self._on_diagram and label not in ("chance", "reward") and self.view.diagram.actions:
            level = level.replace(positions=self.view.diagram.positions())
        made = change(level)
        if isinstance(made, tuple):
            made, self.view.pointing.selected = made
        self.live.edit(made, label)

    def change(self, part: Part, what: str) -> None:
        """Ask for its "name", or for an outcome's "chance" or "reward"."""
        if what == "name":
            self._ask("Name", part.action or part.state, partial(self._rename, part), limit=LONGEST_NAME)
        elif len(rows := edits.rows_of(self.level, part)) == 1:
            self.change_row(next(iter(rows)), what)
        else:
            words = {
                index: f"Chance {plain(row.probability)}, reward {plain(row.reward)}"
                for index, row in rows.items()
            }
            self._choose(
                "Which outcome?", {words[index]: partial(self.change_row, index, what) for index in rows}
            )

    def _rename(self, part: Part, name: str) -> None:
        self.apply("renaming", lambda level: edits.renamed(level, part, name))

    def change_row(self, index: int, what: str) -> None:
        row = list(self.level.transitions.rows())[index]

        def accept(text: str) -> None:
            number = number_of(text, f"The {what}")
            set_number = edits.set_chance if what == "chance" else edits.set_outcome
            self.apply(what, lambda level: set_number(level, index, number))

        if what == "chance":
            note = "Such as 0.25, 1/3 or 40%. The action's other outcomes share the rest."
            self._ask("Chance", f"{row.probability:.10g}", accept, note)
        elif what == "reward":
            self._ask(
                "Reward",
                f"{row.reward:.10g}",
                accept,
                f"For {row.action} in {row.state}, on coming to {row.next_state}.",
            )
        elif what == "delete":
            self._try("deleting", lambda level: edits.without_rows(level, {index}))
        else:
            self._lead_to(
                "next state", lambda level, state: edits.set_outcome(level, index, next_state=state)
            )

    def _try(self, label: str, change: Callable[[TableLevel], TableLevel | tuple[TableLevel, Part]]) -> None:
        try:
            self.apply(label, change)
        except InputError as error:
            self.screen.shell.say(str(error))

    def _ask(
        self, title: str, text: str, accept: Callable[[str], object], note: str = "", limit: int = 24
    ) -> None:
        self.screen.shell.open(Ask(self.screen.shell, title, text, accept, note, limit))

    def _choose(self, title: str, options: dict[str, Callable[[], object]]) -> None:
        self.screen.shell.open(Choose(self.screen.shell, title, [Option(*each) for each in options.items()]))

    def _lead_to(
        self, label: str, change: Callable[[TableLevel, str], TableLevel | tuple[TableLevel, Part]]
    ) -> None:
        table, title = self.level.transitions, "Where does it lead?"

        def accept(state: str) -> None:
            if state not in table.numbers:
                raise InputError(f"There is no state called {state}.")
            self.apply(label, lambda level: change(level, state))

        if len(table.states) > _MOST_LISTED:
            self._ask(title, "", accept, "The name of a state.", LONGEST_NAME)
        else:
            self._choose(title, {state: partial(accept, state) for state in table.states})

    def _add_state(self) -> None:
        self.apply("adding a state", edits.add_state)

    def _add_action(self) -> None:
        state = self.part.state
        self._lead_to("adding an action", lambda level, to: edits.add_action(level, state, to))

    def _add_outcome(self) -> None:
        if (part := self.part).action:
            self._lead_to("adding an outcome", lambda level, to: edits.add_outcome(level, part, to))
        else:
            self.screen.shell.say("Select an action first.")

    def _delete(self) -> None:
        self._try("deleting", partial(edits.without, part=self.part))

    def _enter(self) -> None:
        if (part := self.part).next_state:
            changes = {"Its reward": "reward", "Its chance": "chance", "Where it leads": "next state"}
            self._choose(
                "Change the outcome",
                {words: partial(self.change, part, what) for words, what in changes.items()},
            )
        else:
            self.change(part, "name")

    def _select(self, press: Press) -> None:
        if self._on_diagram:
            self.view.pointing.selected = self.view.diagram.toward(self.part, press.direction)
        else:
            self.view.point(self.live, press)

    def _nudge(self, press: Press) -> None:
        diagram, scene, name = self.view.diagram, self.view.scene, self.part.state
        if self._on_diagram and scene and (place := diagram.positions().get(name)):
            step = _NUDGE * complex(press.direction[0], -2 * press.direction[1])
            diagram.move(scene, scene.problem.state_numbers[name], complex(*place) + step, self.gui.stroke)
