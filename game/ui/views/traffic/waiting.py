"""The mean wait under the policy on show, beside the best fixed timer's."""

import numpy as np
from pygame import FRect

from agents.values.estimates import Estimates
from game.play.evaluation.measures import greedy_policy
from game.ui.canvas import Canvas
from game.ui.gui import Gui
from game.ui.layout import inset, rows, take_top
from game.ui.numbers import fixed
from game.ui.theme import Colour
from game.worlds.finite.traffic.junction import ROADS, STEP_SECONDS
from game.worlds.finite.traffic.waits import Timer, Waits, best_timer, waits_under

_REFRESH_SECONDS = 0.25  # working them out takes a few milliseconds, and nobody reads faster
_FEW_TURNED_AWAY = 0.005
_DESIGN_WIDTH = 232


def _seconds(wait: float) -> str:
    return f"{fixed(wait, 1 if wait < 100 else 0)} s" if np.isfinite(wait) else "for ever"


class WaitPanel:
    def __init__(self) -> None:
        self._shown: tuple[Waits, Timer] | None = None
        self._of: object = None
        self._since = 0.0

    def figures(self, gui: Gui, estimates: Estimates, rates: tuple[float, float]) -> tuple[Waits, Timer]:
        policy = greedy_policy(estimates)
        if self._shown is None or self._of != (policy.tobytes(), rates):
            if self._shown and not gui.still and 0 <= gui.now - self._since < _REFRESH_SECONDS:
                gui.animating = True
            else:
                self._shown = waits_under(policy, rates), best_timer(rates)
                self._of, self._since = (policy.tobytes(), rates), gui.now
        return self._shown

    def summary(self, gui: Gui, estimates: Estimates, rates: tuple[float, float]) -> str:
        return f"mean wait {_seconds(self.figures(gui, estimates, rates)[0].mean)}"

    def draw(
        self, gui: Gui, rect: FRect, estimates: Estimates, rates: tuple[float, float], plain: bool
    ) -> None:
        canvas, theme, zoom = gui.canvas, gui.canvas.theme, min(rect.w / _DESIGN_WIDTH, 1.4)
        waits, timer = self.figures(gui, estimates, rates)
        canvas.box(rect, theme.panel, 10 * zoom)
        area = inset(rect, 13 * zoom, 8 * zoom)
        head = take_top(area, 26 * zoom, 2 * zoom)
        canvas.text("Mean wait", head.midleft, 17 * zoom, weight="Semibold")
        longest = max((each.mean for each in (waits, timer.waits) if np.isfinite(each.mean)), default=1.0)
        greens = " and ".join(f"{STEP_SECONDS * steps} s" for steps in timer.greens)
        bars = (
            ("Its way" if plain else "Greedy policy", waits, theme.accent, ""),
            ("Best fixed timer", timer.waits, theme.muted, greens),
        )
        for place, (name, found, colour, note) in zip(rows(area, 2, 2 * zoom), bars, strict=True):
            share = min(found.mean / (longest or 1), 1.0)
            _bar(canvas, place, zoom, name, found, share, colour, note and f"green for {note}")


def _bar(
    canvas: Canvas, rect: FRect, zoom: float, name: str, waits: Waits, share: float, colour: Colour, note: str
) -> None:
    theme, line = canvas.theme, take_top(rect, 24 * zoom, 2 * zoom)
    colour = colour if np.isfinite(waits.mean) else theme.bad
    figure = canvas.text(_seconds(waits.mean), line.midright, 19 * zoom, colour, "Semibold", "midright")
    canvas.text(name, line.midleft, 15 * zoom, width=line.w - figure.w - 6)
    track = take_top(rect, 7 * zoom, 3 * zoom)
    canvas.box(track, theme.raised, 3)
    canvas.box(FRect(track.topleft, (track.w * share, track.h)), colour, 3)
    by_road = " · ".join(f"{road} {_seconds(wait)}" for road, wait in zip(ROADS, waits.by_road, strict=True))
    lost = f"{waits.share_turned_away:.0%} of cars turned away" * (waits.share_turned_away > _FEW_TURNED_AWAY)
    for text, ink in ((by_road, theme.muted), (note, theme.muted), (lost, theme.bad)):
        if text:
            canvas.text(text, take_top(rect, 17 * zoom).midleft, 13.5 * zoom, ink)
