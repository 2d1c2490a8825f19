"""Watch an agent learn, change its world, or take the wheel."""

from collections.abc import Sequence

from pygame import FRect

from game.play.session.pacer import FASTEST_WATCHED
from game.play.slides.slide import Look
from game.ui.keys import Command, Key, Press
from game.ui.layout import take_bottom, take_right, take_top
from game.ui.library.document import Document
from game.ui.library.filing import Filing
from game.ui.library.navigator import Navigator
from game.ui.library.recording import Recording
from game.ui.library.slides import save_slide
from game.ui.numbers import count
from game.ui.panels.bars import CHIP_HEIGHT, chip_row
from game.ui.panels.chart import CHART_HEIGHT, chart_panel
from game.ui.panels.explainer import Explainer
from game.ui.panels.status import PILL_ROOM, status_pill
from game.ui.screens.level_screen import LevelScreen
from game.ui.screens.watch.controls import Controls
from game.ui.screens.watch.menus import WatchMenus
from game.ui.shell import Shell
from game.ui.theme import BOTTOM_PANEL, GAP, SIDE_PANEL
from game.ui.widgets.arrow_pad import ArrowPad
from game.ui.widgets.buttons import button, chip_width

_TEACH_HEIGHT = 38


class Watch(LevelScreen):
    tab = Key.WATCH

    def __init__(
        self,
        shell: Shell,
        go: Navigator,
        filing: Filing,
        recording: Recording,
        document: Document,
        look: Look | None = None,
    ) -> None:
        super().__init__(shell, go, filing, document)
        self._recording = recording
        self._boards: FRect | None = None
        self.menus = WatchMenus(self, self._save_slide)
        self.pad = ArrowPad(self._take_wheel)
        self._controls, self._explainer = Controls(self, self.menus, self.pad), Explainer(self.live)
        self._steering = self._bare = False
        if look:
            self._take_look(look)

    def _take_look(self, look: Look) -> None:
        self._bare, self._controls.rewards_shown = look.panels_hidden, look.rewards_shown
        self._explainer.notation, self._explainer.blended = look.notation, look.blended
        self._explainer.show(look.page)
        self.view.look_from(look.viewpoint, self.live.level)

    def _save_slide(self) -> None:
        explainer = self._explainer
        panel = explainer.page, explainer.notation, explainer.blended
        look = Look(self.view.viewpoint, self._bare, *panel, self._controls.rewards_shown)
        save_slide(self.shell, self.document, look)

    def mouse_hints(self) -> Sequence[tuple[str, str]]:
        return (self.view.mouse_hint,)

    def commands(self) -> list[Command]:
        live = self.live
        return [
            Command(Key.RUN, live.toggle_pause, "Run" if live.pacer.paused else "Pause"),
            Command(Key.STEP_BACK, self.step_back),
            Command(Key.STEP, live.step, "One sweep" if live.planning else "One step"),
            Command(Key.SLOWER, lambda: self.change_speed(-1), "Slower"),
            Command(Key.FASTER, lambda: self.change_speed(1), "Faster"),
            *self._wheel_commands(),
            *([Command(Key.TEACH, self.menus.teach)] if self._teachable else []),
            self._recording.command(hinted=self._recording.on),
            *([Command(Key.UNDO, lambda: self.travel(True), "Undo")] if live.undo.past else []),
            Command(Key.PANELS, self._toggle_panels),
            Command(Key.SAVE, self.menus.files),
            Command(Key.SLIDE, self._save_slide),
            Command(Key.AGENT, self.menus.agent),
            Command(Key.BESIDE, self.menus.beside),
            *([Command(Key.PLAN, self.menus.plan)] if live.solvable else []),
            Command(Key.LESSON, self._explainer.turn),
            Command(Key.NOTATION, self._explainer.next_notation),
            Command(Key.FORMULA, self._explainer.toggle_form),
            *self.shared_commands(),
            *self.go.next_lesson(self.document),
            Command(Key.BACK, self.close, "Levels"),
        ]

    @property
    def _teachable(self) -> bool:
        return not (self.live.planning or self.live.run.method.predicts)

    def _wheel_commands(self) -> list[Command]:
        live = self.live
        if self.view.picks and not live.planning:
            return self.view.choosing(live.choose, "Choose" if live.steered else "Take the wheel")
        return [Command(Key.MOVE, hint="" if live.planning else "Take the wheel", on_press=self._steer)]

    def update(self, seconds: float, deadline: float) -> None:
        if self._steering:
            held = self.pad.held or self.shell.window.held
            self.live.steer(*held)
            self._steering = held != (0, 0)
        super().update(seconds, deadline)

    def _steer(self, press: Press) -> None:
        if self.live.planning:
            self.view.point(self.live, press)
        else:
            self._take_wheel(press.direction)

    def _take_wheel(self, direction: tuple[int, int]) -> None:
        self._steering = self.live.run.world.real_time
        self.live.steer(*direction)

    def _toggle_panels(self) -> None:
        self._bare = not self._bare

    def _chips(self, rect: FRect) -> None:
        live = self.live
        chips = [
            chip for chip in self.chips() if not (live.planning and chip[0] is Key.VISITS and not chip[2])
        ]
        chips += [(Key.BESIDE, "Split", bool(live.level.view.beside), self.menus.beside)]
        if live.solvable:
            chips.append((Key.PLAN, "Plan", live.planning is not None, self.menus.plan))
        chips.append((Key.PANELS, "Hide panels", self._bare, self._toggle_panels))
        needed = sum(chip_width(self.gui.canvas, key.cap, label) + GAP for key, label, _, _ in chips)
        if needed > rect.w and not self._bare:
            chips.pop()  # it is in the menu too
        chip_row(self.gui, rect, chips)

    def _teach_button(self, rect: FRect) -> None:
        moves = len(self.live.shown)
        label = f"Teach it your {count(moves)} moves" if moves > 1 else "Teach it your move"
        button(self.gui, rect, f"{label} ({Key.TEACH.cap})", self.menus.teach, primary=True, name="teach")

    def draw_boards_only(self, now: float) -> bool:
        """At speed the panels' figures are a blur, and the time saved on them goes to training."""
        gui, live, rect = self.gui, self.live, self._boards
        floating = gui.late or gui.hovered or gui.focus == self.view.name
        if rect is None or floating or live.pacer.paused or live.planning or live.rate <= FASTEST_WATCHED:
            return False
        controls, gui.controls, gui.now, gui.partial = gui.controls, [], now, True
        self.snapshot = self.document.snapshot()
        with gui.canvas.clipped(rect):
            self.document.stage.draw(gui, rect, self.snapshot, live, live.choose)
        gui.controls, gui.partial = controls, False
        return not gui.late

    def body(self, rect: FRect) -> None:
        gui, live = self.gui, self.live
        snapshot = self.snapshot = self.document.snapshot()
        if not self._bare:
            side = take_right(rect, SIDE_PANEL, GAP)
            chart = take_bottom(side, min(CHART_HEIGHT, 0.29 * side.h), GAP)
            if live.shown and self._teachable:
                self._teach_button(take_top(side, _TEACH_HEIGHT, GAP))
            self._controls.draw(side, snapshot)
            if snapshot.chart:
                chart_panel(gui.canvas, chart, snapshot.chart, snapshot.counters)
        self._chips(take_top(rect, CHIP_HEIGHT, GAP))
        height = min(self._explainer.height, max(rect.h * 0.45, BOTTOM_PANEL))
        bottom = None if self._bare else take_bottom(rect, height, GAP)
        status, self._boards = take_bottom(rect, PILL_ROOM), rect
        self.document.stage.draw(gui, rect, snapshot, live, None if live.planning else live.choose)
        if bottom:
            self._explainer.draw(gui, bottom, snapshot, self.view, self.go.next_lesson(self.document))
        status_pill(gui.canvas, status, live)
        if snapshot.pace > 0.1:
            for move in snapshot.moves:
                self.shell.sounds.play(self.view.sound(snapshot.level, move))
