"""The page for a maze's rules: slip, rewards, the start rule and when exits pay."""

from dataclasses import replace
from functools import partial

from pygame import FRect, Vector2

from agents.support.declare import knobs
from game.ui.layout import columns, rows, take_left, take_top
from game.ui.numbers import plain
from game.ui.screens.level_screen import LevelScreen
from game.ui.theme import BODY, ROW_HEIGHT, SLIDER_HEIGHT, SMALL, TINY
from game.ui.widgets.buttons import button, cycler, switch
from game.ui.widgets.slider import slider
from game.worlds.finite.maze.brushes import pay_of
from game.worlds.finite.maze.edits import set_pay, set_slip
from game.worlds.finite.maze.level import MazeLevel, Slip

_PRESETS = {
    "No slip": (Slip(), "Every move goes ahead"),
    "80/10/10": (Slip(left=0.1, right=0.1), "80% ahead and 10% to each side"),
    "90/10 left": (Slip(left=0.1), "90% ahead and 10% to the left"),
    "Ice": (Slip(left=1 / 3, right=1 / 3), "A third ahead and a third to each side, as on Frozen Lake"),
}
_SIDES = {"left": "Left", "right": "Right", "back": "Back", "stay": "Stay"}


def _percent(chance: float) -> str:
    return f"{plain(round(100 * chance, 1))}%"


class RulesPage:
    def __init__(self, screen: LevelScreen) -> None:
        self._screen, self._gui, self._live = screen, screen.gui, screen.live

    @property
    def _level(self) -> MazeLevel:
        assert isinstance(self._live.level, MazeLevel)
        return self._live.level

    def draw(self, rest: FRect) -> None:
        gui, level = self._gui, self._level
        top = take_top(rest, 78, 6)
        self._compass(take_left(top, 92, 8), level.slip)
        self._presets(top, level.slip)
        places = [place for _ in range(2) for place in columns(take_top(rest, SLIDER_HEIGHT), 2, 20)]
        for (side, title), place in zip(_SIDES.items(), places, strict=True):
            knob, chance = replace(knobs(Slip)[side], title=title), getattr(level.slip, side)
            set_to = partial(self._set_slip, side)
            slider(gui, place, knob, chance, set_to, self._screen.ask_number, _percent(chance))
        self._rewards(rest, level)
        anywhere, leave = level.start == "anywhere", pay_of(level) == "leave"
        cycler(gui, take_top(rest, ROW_HEIGHT), "Start", ("On an S", "Anywhere"), anywhere, self._set_start)
        cycler(
            gui, take_top(rest, ROW_HEIGHT), "Exits pay", ("On entering", "On leaving"), leave, self._set_pay
        )

    def _compass(self, rect: FRect, slip: Slip) -> None:
        """Where a move really goes, for a mover who is heading up."""
        canvas, theme, middle = self._gui.canvas, self._gui.canvas.theme, Vector2(rect.centerx, rect.y + 52)
        for turn, chance in enumerate((slip.ahead, slip.right, slip.back, slip.left)):
            if chance:
                size = 8 + 17 * chance**0.5
                at = middle + Vector2(0, -9 - size / 2).rotate(90 * turn)
                canvas.icon("arrow", at, size, theme.gold if turn else theme.accent, 90 * turn)
        canvas.disc(middle, 5, theme.text)
        if slip.stay:
            canvas.disc(middle, 8, theme.gold, 1.5)
        ahead = f"{_percent(slip.ahead)} ahead"
        canvas.text(ahead, (rect.centerx, rect.y + 8), BODY, theme.text, "Semibold", "center", rect.w)

    def _presets(self, rect: FRect, slip: Slip) -> None:
        self._gui.canvas.text("Slip", take_top(rect, 16, 3).midleft, TINY + 1, self._gui.canvas.theme.muted)
        places = [place for row in rows(rect, 2, 5) for place in columns(row, 2, 5)]
        for (label, (preset, tip)), place in zip(_PRESETS.items(), places, strict=True):
            use = partial(self._live.edit, self._level.replace(slip=preset), "slip")
            button(self._gui, place, label, use, primary=preset == slip, tip=tip, size=SMALL)

    def _rewards(self, rest: FRect, level: MazeLevel) -> None:
        declared, same = knobs(MazeLevel), level.bump_reward is None
        self._screen.world_slider(take_top(rest, SLIDER_HEIGHT), declared["step_reward"])
        tip = "A bump is a move into a wall or the edge"
        switch(self._gui, take_top(rest, ROW_HEIGHT), "Bumps pay differently", not same, self._set_bump, tip)
        if not same:
            self._screen.world_slider(take_top(rest, SLIDER_HEIGHT), declared["bump_reward"])

    def _set_slip(self, side: str, chance: float) -> None:
        self._live.edit(set_slip(self._level, side, chance), "slip", self._gui.stroke)

    def _set_bump(self, own: bool) -> None:
        level = self._level
        self._live.edit(level.replace(bump_reward=level.step_reward if own else None), "bump reward")

    def _set_start(self, anywhere: int) -> None:
        self._live.edit(self._level.replace(start="anywhere" if anywhere else "marked"), "start rule")

    def _set_pay(self, leave: int) -> None:
        self._live.edit(set_pay(self._level, "leave" if leave else "enter"), "when exits pay")
