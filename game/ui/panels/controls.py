"""The side panel of Watch: the agent, the speed, and every live setting."""

import math
from functools import partial
from typing import TYPE_CHECKING, Any

from pygame import FRect

from agents.declare import Knob, changed, helps, knobs
from agents.settings import Settings
from game.play.insight import usual_alpha
from game.play.live import Live
from game.play.run import Run
from game.play.snapshot import Snapshot
from game.ui.gui import Gui
from game.ui.layout import inset, take_bottom, take_left, take_right, take_top
from game.ui.numbers import count, rate
from game.ui.panels.counters import COUNTERS_HEIGHT, counters_row
from game.ui.panels.formula import alpha_text
from game.ui.theme import BUTTON_HEIGHT, PADDING, SLIDER_HEIGHT, SMALL
from game.ui.widgets.buttons import button, picker, switch
from game.ui.widgets.scroll import scrolling
from game.ui.widgets.slider import slider

if TYPE_CHECKING:
    from game.ui.scenes.watch import Watch

_ROW = 30
_SWITCHES = {"replay_only": "Learn from replay alone", "adapt": "Explore again after an edit"}
_NOT_LIVE = ("replay_size",)


def speed_text(live: Live) -> str:
    pacer, speed = live.pacer, live.rate
    unit = "sweeps/s" if live.planning else "steps/s"
    flat_out = speed > 1000 and not live.planning and not pacer.paused and live.ready
    if speed == math.inf:
        return f"Full · {count(live.steps_a_second, 1e3)} {unit}" if flat_out else "Full"
    reached = live.steps_a_second / live.run.world.shape.lanes
    if flat_out and pacer.real_time < reached < speed / 2:
        speed = reached  # the machine cannot keep up with what was asked
    if live.run.world.step_seconds and speed >= pacer.real_time:
        text = "real time" if speed == pacer.real_time else f"{speed / pacer.real_time:,.0f}× real time"
    else:
        text = f"{count(speed, 1e3)} {unit}"
    return f"Auto · {text}" if pacer.chosen is None else text


def speed_slider(gui: Gui, rect: FRect, live: Live) -> None:
    top = len(live.pacer.ladder) - 1
    about = "from one step a second to as fast as the frame allows"
    knob = Knob("speed", "Speed", about, 0, top, 1, (0, top))
    slider(gui, rect, knob, live.rung, lambda rung: live.pacer.choose(int(rung)), text=speed_text(live))


def alpha_shown(run: Run, snapshot: Snapshot) -> tuple[float, str | None]:
    """Where α falls, each update has its own. The slider gives the formula's, when there is one on show."""
    dials, lit = run.table.dials, snapshot.panes[0].lit
    if not dials.alpha_fade and dials.alpha_decay == 1:
        return float(dials.alpha), None
    if snapshot.pace and lit and lit.update:
        return lit.update.alpha, f"{alpha_text(lit.update.alpha)} · this update"
    alpha = usual_alpha(run.agent)
    return alpha, f"{'about ' * bool(dials.alpha_fade)}{rate(alpha)} · falling"


class Controls:
    def __init__(self, scene: "Watch") -> None:
        self._scene, self._gui, self._live = scene, scene.gui, scene.desk.live

    def draw(self, rect: FRect, snapshot: Snapshot) -> None:
        scene, gui, live = self._scene, self._gui, self._live
        gui.canvas.panel(rect)
        area = inset(rect, PADDING, 8)
        title, about = live.run.method.title, live.run.method.about
        picker(gui, take_top(area, _ROW, 4), "Agent", title, scene.menus.agent, scene.menus.turn_agent, about)
        self._buttons(take_top(area, BUTTON_HEIGHT, 12))
        if snapshot.counters:
            counters_row(gui.canvas, take_bottom(area, COUNTERS_HEIGHT + 2, 10), snapshot.counters)
        with scrolling(gui, "controls", area) as rest:
            speed_slider(gui, take_top(rest, SLIDER_HEIGHT), live)
            if not live.planning:
                self._learning(rest, snapshot)
            self._setting(rest, "gamma", live.run.gamma)
            for knob in live.level.knobs():
                scene.world_slider(take_top(rest, SLIDER_HEIGHT), knob)
            if not live.planning:
                self._method_settings(rest)
            self._more(rest)

    def _buttons(self, row: FRect) -> None:
        gui, live = self._gui, self._live
        running = "Run" if live.pacer.paused else "Pause"
        button(gui, take_left(row, 76, 6), running, live.toggle_pause, primary=True, name="run")
        button(
            gui,
            take_left(row, 34, 6),
            "",
            self._scene.step_back,
            icon="step",
            degrees=180,
            name="back",
            tip="One step back",
        )
        button(gui, take_left(row, 64, 6), "Step", live.step)
        button(gui, row, "Forget", self._scene.forget)

    def _learning(self, rest: FRect, snapshot: Snapshot) -> None:
        run = self._live.run
        dials = run.table.dials
        if not run.method.stochastic:
            decaying = dials.epsilon_decay < 1 and dials.epsilon > dials.epsilon_floor
            text = f"{rate(dials.epsilon)} · decaying" if decaying else None
            self._setting(rest, "epsilon", dials.epsilon, text)
        self._setting(rest, "alpha", *alpha_shown(run, snapshot))

    def _method_settings(self, rest: FRect) -> None:
        run = self._live.run
        for name in (*run.method.settings, "random_starts", "episode_limit", "adapt"):
            if name in _SWITCHES:
                on, tip = getattr(run.level.agent, name), helps(Settings)[name].capitalize()
                switch(self._gui, take_top(rest, _ROW), _SWITCHES[name], on, partial(self._set, name), tip)
            elif name in knobs(Settings) and name not in _NOT_LIVE:
                self._setting(rest, name, getattr(run.table.dials, name))

    def _more(self, rest: FRect) -> None:
        gui, live, menus = self._gui, self._live, self._scene.menus
        if not live.planning:
            scheduled = live.level.agent.alpha is None and live.level.agent.epsilon is None
            tip = "Let both fall as it learns"
            switch(gui, take_top(rest, _ROW), "Automatic ε and α", scheduled, self._schedule, tip)
        tip = "Start slowly, speed up until the level is learned, then slow down again"
        switch(
            gui,
            take_top(rest, _ROW),
            "Automatic speed",
            live.pacer.chosen is None,
            self._automatic_speed,
            tip,
        )
        picker(
            gui, take_top(rest, _ROW), "Seed", str(live.run.seed), menus.seed, tip="One seed gives one run"
        )
        picker(gui, take_top(rest, _ROW), "Save or load", "", menus.files)
        if not live.planning:
            row = take_top(rest, _ROW)
            gui.canvas.text("Take the wheel", row.midleft, SMALL, gui.canvas.theme.muted)
            self._scene.pad.draw(gui, take_right(row, 150))

    def _setting(self, rest: FRect, name: str, value: float, text: str | None = None) -> None:
        knob, ask = knobs(Settings)[name], self._scene.ask_number
        slider(
            self._gui, take_top(rest, SLIDER_HEIGHT), knob, float(value), partial(self._set, name), ask, text
        )

    def _set(self, name: str, value: Any) -> None:
        values = {name: value}
        if name in ("alpha", "epsilon"):
            values[f"{name}_decay"] = None  # a slider that crept away by itself would look broken
        if name == "replay" and not value:
            values["replay_only"] = False
        if name == "replay_only" and value:
            values["replay"] = self._live.level.agent.replay or 16
        self._change(name.replace("_", " "), values)

    def _schedule(self, automatic: bool) -> None:
        run = self._live.run
        held = {
            "alpha": max(round(usual_alpha(run.agent), 2), 0.01),
            "epsilon": round(float(run.table.dials.epsilon), 2),
        }
        decays = {"alpha_decay": None, "epsilon_decay": None}
        self._change("schedule", decays | (dict.fromkeys(held) if automatic else held))

    def _automatic_speed(self, automatic: bool) -> None:
        pacer = self._live.pacer
        pacer.chosen = None if automatic else pacer.ladder[self._live.rung]

    def _change(self, label: str, values: dict[str, Any]) -> None:
        level = self._live.level
        self._live.edit(level.replace(agent=changed(level.agent, **values)), label, self._gui.stroke)
