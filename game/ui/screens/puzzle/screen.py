"""Playing a puzzle: the goal, the board, the few tools, and Run."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from pygame import FRect, Vector2

from game.files.campaign import chapters, puzzle_names
from game.files.levels import Opened
from game.play.coach.advice import counted
from game.play.jobs import Job
from game.play.puzzles.attempt import Attempt
from game.play.puzzles.guesses import question_of
from game.play.puzzles.learning import Frame
from game.play.puzzles.showing import Showing, at_rest, feeling_after, practising
from game.play.puzzles.verdict import Verdict, medals_of
from game.ui.keys import Command, Key, Press
from game.ui.layout import columns, inset, take_bottom, take_right, take_top
from game.ui.library.career import Career, campaign_puzzle, changes_of, progress_name, restored
from game.ui.library.navigator import Navigator, OnSolved
from game.ui.library.sharing import sharing_commands
from game.ui.panels.banner import confetti
from game.ui.screens.puzzle.cell_tools import BOARD, CellTools
from game.ui.screens.puzzle.dials import draw_dial, draw_policy
from game.ui.screens.puzzle.narrator import (
    NARRATOR_HEIGHT,
    Remark,
    colour_key,
    commentary,
    instructions,
    narrate,
)
from game.ui.screens.puzzle.victory import MEDAL_SECONDS, draw_victory, milestone, par_of
from game.ui.screens.puzzle.work import Work
from game.ui.screens.screen import Screen
from game.ui.shell import Shell
from game.ui.stage import Stage
from game.ui.theme import BODY, GAP, LARGE, PADDING, SIDE_PANEL, SMALL, TITLE
from game.ui.widgets.arrow_pad import ArrowPad
from game.ui.widgets.buttons import button
from game.ui.widgets.scroll import scrolling

_SAVE_SECONDS, _PARTY_SECONDS, _SLOW_SECONDS = 0.3, 3.5, 1.5
_NEXT, _RUN = "next", "run"


class PuzzleScreen(Screen):
    def __init__(
        self,
        shell: Shell,
        go: Navigator,
        career: Career,
        opened: Opened,
        attempt: Attempt,
        on_solved: OnSolved | None = None,
        onward: Callable[[], object] | None = None,
    ) -> None:
        """With `on_solved` it is a trial, and no progress is kept. `onward` takes the place of Next."""
        super().__init__(shell)
        self._next_slide = onward
        self._go, self._career, self.opened, self._on_solved = go, career, opened, on_solved
        self._name, self._table = progress_name(attempt.puzzle), attempt.table
        self._hints = 0 if on_solved else min(career.of(self._name).hints, len(self._table.hints))
        if attempt.level == attempt.puzzle and not on_solved:
            attempt = restored(attempt, career.of(self._name).in_hand)
        self._work, self._stage = Work(shell, self.gui, attempt, self._changed), Stage()
        self.view, self._question = self._stage.view(attempt.level), question_of(attempt)
        on_cells = self.view.cells and (self._table.place or self._table.play == "paint")
        self.tools = (
            CellTools(self.gui, self._work, self.view.cells) if self.view.cells and on_cells else None
        )
        self._pad = ArrowPad(self._steer)
        self._still = at_rest(attempt)  # the board, while nothing is running
        self._job: Job[Showing] | None = None
        self._latest: deque[Frame] = deque(maxlen=1)  # of practice that the job is doing now
        self.showing: Showing | None = None
        self.judged: tuple[Attempt, Verdict] | None = None  # the last whose verdict has been seen
        self._verdict: Verdict | None = None  # of the answer in hand
        self._skipping, self._age, self._heard = False, 0.0, 0
        self._save_in: float | None = None
        self._dial_in_use: str | None = None
        self._focus_tools()
        self._note()

    @property
    def attempt(self) -> Attempt:
        return self._work.attempt

    @property
    def subtitle(self) -> str:
        for chapter in () if self._next_slide else chapters():  # a slide has a place of its own
            if self._name in chapter.puzzles:
                place = f"{chapter.puzzles.index(self._name) + 1} of {len(chapter.puzzles)}"
                return f"{chapter.title}, {place} · {self.opened.title}"
        return self.opened.title

    @property
    def running(self) -> bool:
        return bool(self._job or self.showing)

    @property
    def won(self) -> bool:
        return bool(self._verdict and self._verdict.solved)

    @property
    def busy(self) -> bool:
        return self.running or self._save_in is not None or (self.won and self._age < _PARTY_SECONDS)

    @property
    def _steers(self) -> bool:
        return self._table.play in ("walk", "teach")

    def change(self, attempt: Attempt) -> None:
        self._work.change(attempt)

    def closed(self) -> None:
        self._stop()
        if self._save_in is not None:
            self._note()

    def key(self, press: Press) -> bool:
        if self._steers and press.chord in Key.MOVE.chords and not self.won:
            self.gui.focus = None  # the arrows walk, wherever the focus was
        return False

    def commands(self) -> list[Command]:
        work, zooming = self._work, (Key.ZOOM_IN, Key.ZOOM_OUT, Key.PAN)
        always = [
            *(command for command in self.view.commands(self.gui, None) if command.key in zooming),
            Command(Key.ONWARD, self._next),
            *sharing_commands(self.shell, self.attempt, self.judged, trial=bool(self._on_solved)),
        ]
        if self.running:
            onward = self._onward()
            return [
                Command(Key.RUN, *onward),
                Command(Key.USE, onward[0]),
                *(replace(command, hint="") for command in always),
                Command(Key.BACK, self._stop, "Stop"),
            ]
        leave = Command(Key.BACK, self.close, "Back" if self._on_solved else "Home")
        if self.won:
            return [
                Command(Key.USE, self._next, self._next_label()),
                Command(Key.AGAIN, self._again, "Try again"),
                Command(Key.WATCH, self._look_inside, "Look inside"),
                *always,
                leave,
            ]
        answered = self.attempt.level != self.attempt.puzzle and not self._question
        return [
            *self._tool_commands(),
            *[Command(Key.RUN, self._run, "Run" * self._has_run_button)] * (self._table.play != "walk"),
            Command(Key.HINT, self._hint),
            Command(Key.UNDO, partial(work.travel, True), "Undo" * bool(work.past and not self._question)),
            Command(Key.REDO, partial(work.travel, False)),
            Command(Key.AGAIN, self._clear, "Clear" * answered),
            *always,
            leave,
        ]

    def _tool_commands(self) -> list[Command]:
        if self._steers:
            walking = Command(Key.MOVE, hint="Walk", on_press=lambda press: self._steer(press.direction))
            moving = self.view.choosing(self._choose, "Choose") if self.view.picks else [walking]
            back = Command(Key.ERASE, self._take_back, "Take a move back" * (self._table.play == "teach"))
            return [*moving, back, *(self.tools.commands() if self.tools else ())]
        if self.tools:
            to_dial = bool(self.attempt.dials) and self.gui.focus in (None, BOARD)
            return [*self.tools.commands(), *[Command(Key.NEXT, self._focus_dial, "Settings")] * to_dial]
        choosing = Command(Key.MOVE, self._focus_tools, "Choose" if self._question else "Change a setting")
        return [choosing, *([Command(Key.USE, self._focus_tools, "Guess")] if self._question else [])]

    @property
    def _has_run_button(self) -> bool:
        return not self._question and self._table.play != "walk"

    def _onward(self) -> tuple[Callable[[], object], str]:
        if self.showing and self.showing.waiting:
            return self.showing.go_on, "Go on"
        return self._skip, "Skip to the result"

    def _focus_tools(self) -> None:
        if self._steers:
            self.gui.focus = None  # the arrows walk
        elif self.tools:
            self.gui.focus = BOARD
        elif self.attempt.dials:
            self._focus_dial()
        elif self._question:
            revealed = self.judged[1].right_guesses if self.judged else ()
            self.gui.focus = f"guess {(revealed or self._question.options)[0]}"
        else:
            self.gui.focus = _RUN

    def _focus_dial(self) -> None:
        titles = [dial.title for dial in self.attempt.dials]
        self.gui.focus = self._dial_in_use if self._dial_in_use in titles else titles[0]

    def _note(self) -> None:
        self._save_in = None
        if not self._on_solved:
            self._career.note(self._name, hints=self._hints, in_hand=changes_of(self.attempt))

    def _changed(self) -> None:
        self._stop()
        self._still, self._verdict, self._save_in = at_rest(self.attempt), None, _SAVE_SECONDS

    def _clear(self) -> None:
        self.change(Attempt(self.attempt.puzzle, self.attempt.puzzle))

    def _take_back(self) -> None:
        self.change(self.attempt.take_back())

    def _again(self) -> None:
        if self._table.play == "walk":
            self._clear()
        self._changed()
        self._focus_tools()

    def _hint(self) -> None:
        if self._hints < len(self._table.hints):
            self._hints += 1
            self.gui.scrolls["tools"] = (10.0**6, 10.0**6)  # to the end, where the new one is
            self._note()

    def _steer(self, direction: tuple[int, int]) -> None:
        self._choose(self.attempt.world.steer(*direction))

    def _choose(self, action: int | None) -> None:
        if action is None or not self._work.offer(partial(self.attempt.move, action), None):
            return
        move = self.attempt.route.moves[-1]
        self.shell.sounds.play(self.view.sound(self.attempt.level, move) or "step")
        if self._table.play == "walk" and (move.terminated or not self.attempt.moves_left):
            self._run()

    def _guess(self, option: str) -> None:
        revealed = self.judged is not None
        self.change(self.attempt.guess(option))
        self._run()
        self._skipping = revealed  # the show would be the same again

    def _run(self) -> None:
        attempt = self.attempt
        if self._question and not attempt.answer.guess:
            self._focus_tools()
            self.shell.say(f"Guess first: choose with the arrows, and press {Key.USE.cap}.", here=True)
            return
        latest = self._latest = deque(maxlen=1)
        self._job, self._verdict = Job(lambda job: Showing(attempt, job.report, latest.append)), None
        self._still, self._skipping, self._age = at_rest(attempt), False, 0.0
        self._dial_in_use, self.gui.focus = self.gui.focus, None

    def _skip(self) -> None:
        self._skipping = True

    def _stop(self) -> None:
        if self._job:
            self._job.cancel()
        if self.running:
            self._job = self.showing = None
            self._focus_tools()

    def _following(self) -> str | None:
        names = puzzle_names()
        if self._on_solved or self._name not in names:
            return None
        later = names[names.index(self._name) + 1 :]
        return later[0] if later else self._career.upcoming() if self.won else None

    def _next_label(self) -> str:
        if self._next_slide:
            return "Next slide"
        if following := self._following():
            return "Next chapter" if any(following == each.puzzles[0] for each in chapters()) else "Next"
        return "Back to the editor" if self._on_solved else "Next: home"

    def _next(self) -> None:
        if self._next_slide:
            self._next_slide()
        elif following := self._following():
            self._go.puzzle(campaign_puzzle(following))
        else:
            self.close()

    def _look_inside(self) -> None:
        level = self.attempt.level.replace(
            answer=None, lesson=self.attempt.level.lesson or self._table.explanation
        )
        self._go.level(Opened(level, self.opened.name), afresh=True)

    def update(self, seconds: float, deadline: float) -> None:
        before, self._age = self._age, self._age + seconds
        if self._save_in is not None:
            self._save_in -= seconds
            if self._save_in <= 0:
                self._note()
        if self._job and self._job.done:
            job, self._job = self._job, None
            self.showing = job.result()
        if showing := self.showing:
            showing.skip() if self._skipping else showing.update(seconds)
            if showing.over:
                self._conclude(showing)
        elif self._verdict and before // MEDAL_SECONDS < (nth := self._age // MEDAL_SECONDS) <= len(
            self._verdict.medals
        ):
            self.shell.sounds.play("medal" if nth > 1 else None)

    def _conclude(self, showing: Showing) -> None:
        verdict = self._verdict = showing.verdict
        self.showing, self._still, self._age = None, showing.outcome(), 0.0
        self.judged = showing.attempt, verdict
        self.shell.sounds.play("victory" if verdict.solved else "defeat")
        if not verdict.solved:
            self._focus_tools()
            return
        self.gui.focus = _NEXT
        if self._on_solved:
            self._on_solved(*self.judged)
        else:
            self._career.note_win(self._name, *self.judged)

    def body(self, rect: FRect) -> None:
        gui, canvas = self.gui, self.gui.canvas
        side = take_right(rect, SIDE_PANEL + 40, 18)
        size = next(
            (size for size in (TITLE + 2, LARGE + 1) if canvas.measure(self._table.goal, size) < rect.w),
            LARGE,
        )
        lines = min(len(canvas.wrap(self._table.goal, rect.w, size)), 4)
        canvas.paragraph(
            self._table.goal, take_top(rect, max(lines * size * 1.4, 44), GAP), size, centred=True
        )
        strip = take_bottom(rect, NARRATOR_HEIGHT, 14)
        remark = self._board(rect)
        narrate(gui, strip, remark, lively=self.running or (self.won and self.busy))
        canvas.panel(side)
        (self._won_panel if self.won else self._tools_panel)(inset(side, PADDING + 4, PADDING))
        if self.won and self._age < _PARTY_SECONDS:
            with canvas.clipped(rect):
                confetti(canvas, Vector2(rect.center), self._age)

    def _board(self, rect: FRect) -> Remark:
        gui, moment = self.gui, self.showing.now() if self.showing and not self.showing.over else None
        if self._job and self._latest:
            moment = practising(self.attempt, self._latest[0])
        self.snapshot = snapshot = moment.snapshot if moment else self._still
        usable, first = not (self.running or self.won), len(gui.controls)
        self._stage.draw(gui, rect, snapshot, choose=self._choose if usable and self._steers else None)
        for control in gui.controls[first:]:
            control.focusable = False
        if self.tools:
            self.tools.draw_over_board(usable)
        if not moment:
            return self._remark()
        move = snapshot.panes[0].actors[0].move
        if move and moment.steps != self._heard:
            self.shell.sounds.play(self.view.sound(snapshot.level, move))
        self._heard = moment.steps
        return commentary(moment, self.attempt)

    def _remark(self) -> Remark:
        if self._job and self._table.play != "walk":
            slow = "The first run of each kind takes a few seconds to prepare." * (self._age > _SLOW_SECONDS)
            return Remark("It is getting ready", slow, "curious")
        if not self.judged or (self.judged[1].solved and not self.won):
            return instructions(self.attempt)
        verdict = self.judged[1]
        if self._verdict is None:
            now = instructions(self.attempt)
            return now if self._steers else now._replace(title="Last time", text=" ".join(verdict.feedback))
        words = " ".join(verdict.feedback)
        if not self.won:
            words += " Walk on, to start again." * (self._table.play == "walk")
            words += " Pick that, to go on." * bool(self._question)
        return Remark("Well done" if self.won else "Not this time", words, feeling_after(verdict))

    def _won_panel(self, area: FRect) -> None:
        assert self._verdict
        gui, big = self.gui, take_bottom(area, 52, 8)
        button(gui, big, self._next_label(), self._next, primary=True, name=_NEXT, size=LARGE)
        left, right = columns(take_bottom(area, 36, 12), 2, 8)
        button(gui, left, "Try again", self._again)
        button(
            gui,
            right,
            "Look inside",
            self._look_inside,
            tip="Watch it learn this level, with every number on show",
        )
        news = "" if self._on_solved else milestone(self._name, self._career)
        with scrolling(gui, "victory", area, focusable=True) as rest:
            draw_victory(gui, rest, self._table, self._verdict, self._age, news)

    def _tools_panel(self, area: FRect) -> None:
        gui, canvas, table = self.gui, self.gui.canvas, self._table
        top = len(gui.controls)
        if self.running and table.play != "walk":
            (action, label), big = self._onward(), take_bottom(area, 52, 8)
            button(gui, big, label, action, primary=label == "Go on", name="onward", size=LARGE - 2)
        elif self._has_run_button:
            big = take_bottom(area, 52, 8)
            button(gui, big, "Run", self._run, primary=True, icon="play", name=_RUN, size=LARGE)
        self._help_row(area)
        buttons, gui.controls[top:] = gui.controls[top:], []  # Tab comes to them after the tools
        with scrolling(gui, "tools", area) as rest:
            first = len(gui.controls)
            self._tools(rest)
            if self.running:
                del gui.controls[first:]
            facts = self.view.cells.small_print(self.attempt.level) if self.view.cells else []
            if table.within and table.reach:
                facts.append(f"It has {counted(table.within, 'step')} to get there")
            if pars := [par_of(table, name) for name in medals_of(table)[1:]]:
                facts.append(f"Par: {', '.join(pars)}")
            for fact in facts:
                canvas.text(fact, take_top(rest, 24).midleft, BODY, canvas.theme.muted, width=rest.w)
            if self._verdict and self._still.panes[0].estimates:
                key = colour_key(self._still)
                take_top(rest, canvas.paragraph(key, rest, BODY, canvas.theme.muted))
            take_top(rest, 10)
            for number, hint in enumerate(table.hints[: self._hints], 1):
                canvas.text(
                    f"Hint {number}", take_top(rest, 22).midleft, SMALL, canvas.theme.gold, "Semibold"
                )
                take_top(rest, canvas.paragraph(hint, rest, BODY + 1), 8)
        gui.controls += buttons

    def _help_row(self, area: FRect) -> None:
        best = None if self._on_solved or self._question else self._career.of(self._name).best
        offers: list[tuple[str, Callable[[], object], str]] = []
        if self._hints < len(self._table.hints):
            offers.append(
                (f"{'Another hint' if self._hints else 'Hint'} ({Key.HINT.cap})", self._hint, "bulb")
            )
        if best and self._table.play != "walk" and best.answer != changes_of(self.attempt):
            fresh = Attempt(self.attempt.puzzle, self.attempt.puzzle)
            offers.append(("Your best", lambda: self.change(restored(fresh, best.answer)), "medal"))
        if offers and not self.running:
            for place, (label, action, icon) in zip(
                columns(take_bottom(area, 36, 12), len(offers), 8), offers, strict=True
            ):
                button(self.gui, place, label, action, icon=icon, name=icon)

    def _tools(self, rest: FRect) -> None:
        gui, canvas, attempt = self.gui, self.gui.canvas, self.attempt
        if self.tools:
            self.tools.draw_tools(rest)
        elif self._table.play == "paint":
            draw_policy(gui, rest, self._work)
        for dial in attempt.dials:
            draw_dial(gui, rest, self._work, dial, self.ask_number)
        if self._steers and not self.view.picks:
            canvas.text(
                "Walk with the arrow keys, or these", take_top(rest, 22, 6).midleft, BODY, canvas.theme.muted
            )
            self._pad.draw(gui, take_top(rest, 52, 12), attempt.world)
        if self._question:
            take_top(rest, canvas.paragraph(self._question.text, rest, LARGE), 12)
            for option in self._question.options:
                chosen, guess = option == attempt.answer.guess, partial(self._guess, option)
                button(
                    gui,
                    take_top(rest, 44, 8),
                    option.capitalize(),
                    guess,
                    icon=("cross" if self._verdict else "play") * chosen,
                    name=f"guess {option}",
                    size=BODY + 2,
                )
