"""The side panel of Watch: the agent, the speed, and every live setting."""

from functools import partial
from typing import Any

from pygame import FRect

from agents.catalogue import Settings
from agents.support.declare import changed, helps, knobs, switches
from game.play.snapshot import Snapshot
from game.play.training.run import Run
from game.ui.layout import inset, take_bottom, take_left, take_right, take_top
from game.ui.numbers import rate
from game.ui.panels.counters import COUNTERS_HEIGHT, counters_row
from game.ui.panels.formula import alpha_text
from game.ui.panels.speed import speed_slider
from game.ui.screens.level_screen import LevelScreen
from game.ui.screens.watch.menus import WatchMenus
from game.ui.theme import BUTTON_HEIGHT, PADDING, SLIDER_HEIGHT, SMALL
from game.ui.widgets.arrow_pad import ArrowPad
from game.ui.widgets.buttons import button, picker, switch
from game.ui.widgets.scroll import scrolling
from game.ui.widgets.slider import slider
from game.worlds.policies import RANDOM

_ROW = 30


def alpha_shown(run: Run, snapshot: Snapshot) -> tuple[float, str | None]:
    """Where α falls, each update has its own. The slider gives the formula's, when there is one on show."""
    settings, step_detail = run.settings, snapshot.panes[0].step_detail
    if not settings.alpha_fade and settings.alpha_decay == 1:
        return float(settings.alpha), None
    if snapshot.pace and step_detail and step_detail.update:
        return step_detail.update.alpha, f"{alpha_text(step_detail.update.alpha)} · this update"
    alpha = run.learner.usual_alpha
    return alpha, f"{'about ' * bool(settings.alpha_fade)}{rate(alpha)} · falling"


class Controls:
    def __init__(self, scene: LevelScreen, menus: WatchMenus, pad: ArrowPad) -> None:
        self._menus, self._pad, self.rewards_shown = menus, pad, False
        self._scene, self._gui, self._live = scene, scene.gui, scene.document.live

    def draw(self, rect: FRect, snapshot: Snapshot) -> None:
        scene, gui, live = self._scene, self._gui, self._live
        gui.canvas.panel(rect)
        area = inset(rect, PADDING, 8)
        self._pickers(area)
        self._buttons(take_top(area, BUTTON_HEIGHT, 12))
        if snapshot.counters:
            counters_row(gui.canvas, take_bottom(area, COUNTERS_HEIGHT + 2, 10), snapshot.counters)
        with scrolling(gui, "controls", area) as rest:
            speed_slider(gui, take_top(rest, SLIDER_HEIGHT), live)
            self._reward_terms(rest)
            if not live.planning:
                self._learning(rest, snapshot)
            self._setting(rest, "gamma", live.run.gamma)
            for knob in live.level.knobs():
                scene.world_slider(take_top(rest, SLIDER_HEIGHT), knob)
            if not live.planning:
                self._method_settings(rest)
            self._more(rest)

    def _pickers(self, area: FRect) -> None:
        gui, live, menus, method = self._gui, self._live, self._menus, self._live.run.method
        row = take_top(area, _ROW, 4)
        if live.planning:
            picker(gui, row, "Planner", live.planning.sweep.name, menus.plan, tip="It knows the rules")
            return
        picker(gui, row, "Agent", method.title, menus.agent, menus.turn_agent, method.about)
        if method.predicts:
            given, tip = (
                "Random" if live.level.agent.policy == RANDOM else "Given",
                "The one that it evaluates",
            )
            picker(gui, take_top(area, _ROW, 4), "Policy", given, menus.policy, tip=tip)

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
        settings = run.settings
        if not run.method.stochastic:
            decaying = settings.epsilon_decay < 1 and settings.epsilon > settings.epsilon_floor
            text = f"{rate(settings.epsilon)} · falling" if decaying else None
            self._setting(rest, "epsilon", settings.epsilon, text)
        self._setting(rest, "alpha", *alpha_shown(run, snapshot))

    def _reward_terms(self, rest: FRect) -> None:
        """One row, until they are asked for. It comes early, so that they then fit without scrolling."""
        level, names = self._live.level, self._live.run.world.reward_keys
        if not names:
            return
        show, tip = partial(setattr, self, "rewards_shown"), "Change what the agent is paid for"
        switch(self._gui, take_top(rest, _ROW), "Show the rewards", self.rewards_shown, show, tip)
        for name in names if self.rewards_shown else ():
            self._scene.world_slider(take_top(rest, SLIDER_HEIGHT), knobs(type(level))[name])

    def _method_settings(self, rest: FRect) -> None:
        run = self._live.run
        own = () if run.method.by_student else run.method.own_settings  # a student's is offered them all
        for name in (*own, "random_starts", "episode_limit", "adapt"):
            if name == "replay_only" and not any(getattr(run.settings, each) for each in ("replay", name)):
                continue
            if title := switches(Settings).get(name):
                on, tip = getattr(run.level.agent, name), helps(Settings)[name].capitalize()
                switch(self._gui, take_top(rest, _ROW), title, on, partial(self._set, name), tip)
            elif name in knobs(Settings) and name not in run.method.fixed_settings:
                self._setting(rest, name, getattr(run.settings, name))

    def _more(self, rest: FRect) -> None:
        gui, live, menus = self._gui, self._live, self._menus
        if not live.planning:
            scheduled = live.level.agent.alpha is None and live.level.agent.epsilon is None
            rates = "α" if live.run.method.predicts else "ε and α"
            tip = f"Let {rates} fall as it learns"
            switch(gui, take_top(rest, _ROW), f"Automatic {rates}", scheduled, self._schedule, tip)
        tip = "Start slowly, speed up until the level is learned, then slow down again"
        switch(
            gui,
            take_top(rest, _ROW),
            "Automatic speed",
            live.pacer.chosen is None,
            self._automatic_speed,
            tip,
        )
        if not live.planning:
            tip = "One seed gives one run"
            picker(gui, take_top(rest, _ROW), "Seed", str(live.run.seed), menus.seed, tip=tip)
        picker(gui, take_top(rest, _ROW), "Save or load", "", menus.files)
        if self._scene.view.picks and not live.planning:
            tip = "The agent waits while you choose its actions on the board"
            button(gui, take_top(rest, _ROW), "Take the wheel", partial(live.choose, None), tip=tip)
        elif not live.planning:
            row = take_top(rest, _ROW)
            gui.canvas.text("Take the wheel", row.midleft, SMALL, gui.canvas.theme.muted)
            self._pad.draw(gui, take_right(row, 150), live.run.world)

    def _setting(self, rest: FRect, name: str, value: float, text: str | None = None) -> None:
        knob, ask = knobs(Settings)[name], self._scene.ask_number
        slider(
            self._gui, take_top(rest, SLIDER_HEIGHT), knob, float(value), partial(self._set, name), ask, text
        )

    def _set(self, name: str, value: Any) -> None:
        values = {name: value}
        if name in ("alpha", "epsilon"):
            values[f"{name}_decay"] = None  # a slider that crept away by itself would look broken
        values |= self._live.run.method.goes_with(self._live.run.settings, name, value)
        self._change(name.replace("_", " "), values)

    def _schedule(self, automatic: bool) -> None:
        run = self._live.run
        held = {
            "alpha": max(round(run.learner.usual_alpha, 2), 0.01),
            "epsilon": round(float(run.settings.epsilon), 2),
        }
        decays = {"alpha_decay": None, "epsilon_decay": None}
        self._change("schedule", decays | (dict.fromkeys(held) if automatic else held))

    def _automatic_speed(self, automatic: bool) -> None:
        pacer = self._live.pacer
        pacer.chosen = None if automatic else pacer.ladder[self._live.rung]

    def _change(self, label: str, values: dict[str, Any]) -> None:
        level = self._live.level
        self._live.edit(level.replace(agent=changed(level.agent, **values)), label, self._gui.stroke)
