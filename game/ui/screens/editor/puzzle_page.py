"""The page that makes a puzzle of a level. It can be shared once its maker has solved it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from pygame import FRect

from agents.support.declare import Knob
from agents.support.errors import InputError
from game.files.levels import Opened
from game.files.own_puzzles import proof_of, save_proof
from game.play.coach.advice import counted
from game.play.puzzles.attempt import Attempt
from game.play.puzzles.making import as_puzzle, par_of, rules_of, with_table
from game.play.puzzles.soundness import check_puzzle
from game.play.puzzles.table import name_of
from game.play.puzzles.verdict import Verdict, solves
from game.ui.dialogs.basic import Ask
from game.ui.keys import Command, Key
from game.ui.layout import columns, take_left, take_top
from game.ui.library.own_levels import named
from game.ui.library.sending import copy_text, offer_to_send
from game.ui.numbers import count
from game.ui.screens.editor.latest import Latest
from game.ui.screens.editor.level_page import text_box
from game.ui.screens.editor.puzzle_forms import PuzzleForms, Stock
from game.ui.screens.level_screen import LevelScreen
from game.ui.theme import BUTTON_HEIGHT, ROW_HEIGHT, SLIDER_HEIGHT, SMALL, Colour
from game.ui.widgets.buttons import button, picker, switch
from game.ui.widgets.slider import slider
from game.worlds.level import LONGEST, Level
from game.worlds.puzzle import Par

_ABOUT = "Set a goal, and give the player a few things to change. Solve it yourself, and you can share it."
_SHARE = Knob("share", "Must succeed", "share of its walks that must succeed", 0.01, 1, 0.01, (0.5, 1))
_STEPS = Knob("steps", "Training steps", "that it gets before it is judged", 0, 10**8, 500, (0, 50_000))
_STATUS_HEIGHT = 60


def _standing(rules: Level) -> tuple[str, Par | None]:
    """What is wrong with a puzzle, if anything, and the par with which its maker solved it, if they have."""
    try:
        check_puzzle(rules)
    except InputError as error:
        return str(error).removeprefix("puzzle.").removeprefix("puzzle "), None
    proof = proof_of(rules)
    return "", proof.puzzle.par if proof and proof.puzzle else None


def _solves_itself(rules: Level) -> bool:
    try:
        return solves(Attempt.begin(rules))
    except InputError:
        return False


class PuzzlePage:
    def __init__(self, screen: LevelScreen, stock: Stock) -> None:
        self.forms = PuzzleForms(screen, stock)
        self._screen, self._shell, self._live, self._gui = screen, screen.shell, screen.live, screen.gui
        self._standing, self._idle = Latest(_standing), Latest(_solves_itself)

    @property
    def busy(self) -> bool:
        return self._standing.busy or self._idle.busy

    @property
    def solved(self) -> bool:
        """As the rules are now, and with this par."""
        level, answered = self._live.level, self._standing.answered
        return bool(level.puzzle and answered == (rules_of(level), ("", level.puzzle.par)))

    def update(self, showing: bool) -> None:
        level = self._live.level
        if not level.puzzle:
            self._standing.drop()
        else:
            self._standing.ask(rules_of(level))
        if level.puzzle and showing:  # it may have creatures to train
            self._idle.ask(rules_of(level))
        else:
            self._idle.drop()

    def commands(self) -> list[Command]:
        return [Command(Key.COPY, self._copy)] if self._live.level.puzzle else []

    def draw(self, rest: FRect) -> None:
        gui, level, forms = self._gui, self._live.level, self.forms
        if not (table := level.puzzle):
            take_top(rest, gui.canvas.paragraph(_ABOUT, rest, SMALL, gui.canvas.theme.muted) + 12)
            button(gui, take_top(rest, BUTTON_HEIGHT), "Make it a puzzle", self._begin, primary=True)
            return
        self._top(rest)
        text_box(gui, rest, "Goal", table.goal, 2, forms.goal)
        if level.tiles():
            tiles = (f"{name_of(level, symbol)} × {most}" for symbol, most in table.place.items())
            self._row(rest, "Tiles", ", ".join(tiles), forms.tiles)
        self._row(rest, "Dials", ", ".join(name.replace("_", " ") for name in table.dials), forms.dials)
        self._success(rest)
        self._row(rest, "Hints", count(len(table.hints)) if table.hints else "", forms.hints)
        take_top(rest, 6)
        self._judging(rest)
        take_top(rest, 6)
        end = partial(self._live.edit, level.replace(puzzle=None, answer=None), "removing the puzzle")
        button(gui, take_top(rest, BUTTON_HEIGHT), "Make it a plain level again", end)

    def _top(self, rest: FRect) -> None:
        gui, solved, (icon, text, colour) = self._gui, self.solved, self.status()
        trying, sharing = columns(take_top(rest, BUTTON_HEIGHT, 8), 2, 6)
        button(gui, trying, "Try it", self._try, primary=not solved)
        button(gui, sharing, "Share…", self._share if solved else None, primary=True)
        note = take_top(rest, _STATUS_HEIGHT)
        gui.canvas.icon(icon, (take_left(note, 16, 7).centerx, note.y + 10), 15, colour)
        gui.canvas.paragraph(text, note, SMALL, colour)

    def status(self) -> tuple[str, str, Colour]:
        theme, table, rules = self._gui.canvas.theme, self.forms.table, rules_of(self._live.level)
        fault = self._standing.answered[1][0] if self._standing.answered else ""
        if self._live.solvable and not (table.reach or table.avoid or table.keep):
            return "play", "Say where it must end up, or what it must avoid.", theme.muted
        if fault:
            return "warning", f"Not yet a puzzle: {fault}.", theme.bad
        if self._idle.answered == (rules, True):
            return "warning", "Doing nothing solves it. Ask for something that it does not want.", theme.gold
        if not (table.place or table.dials or table.play or table.guess):
            return "warning", "The player has nothing to use. Give them tiles or a dial.", theme.gold
        if self.solved:
            return "check", f"Solved, and ready to share. {_par_text(table.par)}", theme.good
        again = table.par != Par()
        return "play", f"{'It has changed. ' * again}Try it and solve it, to share it.", theme.muted

    def _success(self, rest: FRect) -> None:
        forms, level, problem = self.forms, self._live.level, self._live.run.world.problem
        for key in ("reach", "avoid") if problem else ():
            names = ", ".join(name_of(level, place) for place in forms.named(key))
            self._row(rest, f"Must {key}", names, partial(forms.places, key))
        bounded = {"keep": not problem or problem.axes or forms.table.keep, "finish": not problem}
        for key in filter(lambda key: bounded[key], bounded):
            title = f"Must {key} within"
            self._row(rest, title, ", ".join(getattr(forms.table, key)), partial(forms.bounds, key, title))

    def _judging(self, rest: FRect) -> None:
        gui, forms, table, ask = self._gui, self.forms, self.forms.table, self._screen.ask_number

        def number(knob: Knob, value: float, text: str) -> None:
            def set_to(wanted: float) -> None:
                forms.change(knob.name, gui.stroke, **{knob.name: wanted})

            slider(gui, take_top(rest, SLIDER_HEIGHT), knob, value, set_to, ask, text)

        number(_SHARE, table.share, f"{table.share:.0%} of the time")
        if self._live.solvable:
            tip, limited = "Otherwise it is judged on the best that it could learn", table.steps is not None
            switch(gui, take_top(rest, ROW_HEIGHT), "Limit its training", limited, self._limit, tip)
        if table.steps is not None:
            reach = _STEPS.slider[1] if self._live.solvable else 2 * self._live.run.tuning.budget
            number(replace(_STEPS, slider=(0, reach)), table.steps, count(table.steps))

    def _limit(self, on: bool) -> None:
        self.forms.change("training", steps=10_000 if on else None, runs=5 if on else None)

    def _row(self, rest: FRect, label: str, value: str, action: Callable[[], object]) -> None:
        picker(self._gui, take_top(rest, ROW_HEIGHT), label, value or "none", action)

    def _begin(self) -> None:
        self._live.edit(as_puzzle(self._live.run.world), "making a puzzle")
        self._gui.focus = self._gui.focus and "Goal"

    def _puzzle(self) -> Level:
        """As others get it."""
        return self._live.level.replace(title=self._screen.document.title, answer=None)

    def _try(self) -> None:
        if not self.forms.table.goal:
            self.forms.goal()
            return
        puzzle = self._puzzle()
        check_puzzle(puzzle)
        if not self.solved:  # the old par was for other rules
            puzzle = with_table(puzzle, par=Par())
        self._screen.go.puzzle(Opened(puzzle, puzzle.title), on_solved=self._solved)

    def _solved(self, attempt: Attempt, verdict: Verdict) -> None:
        level, par = self._live.level, par_of(verdict)
        if not level.puzzle or (rules := rules_of(attempt.puzzle)) != rules_of(level):
            return
        if not self.solved or _cost(par) < _cost(level.puzzle.par):
            self._live.edit(with_table(level, par=par), "puzzle's par")
            self._standing.drop()
            self._standing.answered = rules, ("", par)
            self._shell.errand(partial(save_proof, rules, with_table(attempt.level, par=par)), lambda _: None)

    def _share(self) -> None:
        def accept(title: str) -> None:
            self._live.edit(self._live.level.replace(title=named(title)), "title")
            self._shell.close(dialog)
            self._share()

        if self._live.level.title or self._screen.document.opened.path:
            offer_to_send(self._shell, self._puzzle())
        else:  # or everybody's puzzle would be "New maze"
            note = "Its players will see this."
            self._shell.open(
                dialog := Ask(self._shell, "Name your puzzle", "", accept, note, LONGEST["title"])
            )

    def _copy(self) -> None:
        if self.solved:
            copy_text(self._shell, self._puzzle(), "Copied the puzzle, without your answer", keep=True)
        else:
            plain = self._live.level.replace(puzzle=None, answer=None)
            copy_text(self._shell, plain, "Copied the level alone. Solve your puzzle to share that.")


def _cost(par: Par) -> tuple[float, ...]:
    return par.tiles or 0, par.moves or 0, par.steps or 0


def _par_text(par: Par) -> str:
    counts = [counted(most, noun) for most, noun in ((par.tiles, "tile"), (par.moves, "move")) if most]
    parts = [*counts, *([f"{par.steps:g} steps"] if par.steps else [])]
    return f"Par is {' and '.join(parts)}." if parts else ""
