"""The cars of the last step, on their way from where they were to where they are."""

import numpy as np

from game.play.snapshot import Actor
from game.ui.gui import Gui
from game.ui.views.traffic.street import (
    ACROSS,
    AMBER,
    ENTRANCE,
    EXIT,
    GREEN,
    LAMPS,
    RED,
    Street,
    draw_car,
    draw_signal,
)
from game.worlds.finite.traffic.junction import FLOWS, LONGEST_QUEUE, ROADS, parts_of

_QUICKEST, _LONGEST_STEP, _GLIMPSE = 0.03, 0.6, 0.5  # seconds


def _between(start: float, end: float, share: float) -> float:
    return start + (end - start) * share


class Cars:
    def __init__(self) -> None:
        self._serial: int | None = None
        self._began = -np.inf
        self._glimpse: tuple[Actor, float] | None = None  # the actor on show, and since when
        self._gone = [0, 0]  # cars through on each road, so that each keeps its paint as it moves up
        self._crossing: list[tuple[int, int, float]] = []  # each one's road and number, and when it set off

    def draw(self, gui: Gui, street: Street, actor: Actor, pace: float) -> list[int]:
        """Returns the queues on show. Where steps are too quick to follow, they change only now and then."""
        if pace >= _QUICKEST or not self._glimpse or not 0 <= gui.now - self._glimpse[1] < _GLIMPSE:
            self._glimpse = actor, gui.now
        gui.animating |= self._glimpse[0].pose != actor.pose  # or the last step might never be shown
        actor, pace = self._glimpse[0], pace * (pace >= _QUICKEST)
        canvas, move, seconds = gui.canvas, actor.move if pace else None, min(pace, _LONGEST_STEP)
        *queues, green = parts_of(int(actor.pose[0]))
        if move and (move.next_state[0] != actor.pose[0] or len(actor.pose) < 2):
            move = None  # a new episode has begun since
        step = (int(move.state[0]), move.action, int(actor.pose[1])) if move else None
        if actor.serial != self._serial:
            self._begin(step if self._serial is not None else None, gui.now)
            self._serial = actor.serial
        share = min((gui.now - self._began) / seconds, 1.0) if step and gui.now >= self._began else 1.0
        self._crossing = [car for car in self._crossing if 0 <= gui.now - car[2] < 2 * seconds]
        gui.animating |= share < 1 or bool(self._crossing)

        *before, had = parts_of(step[0]) if step and share < 1 else (*queues, green)
        for road in range(len(ROADS)):
            draw_signal(canvas, street, road, RED if road != had else GREEN if had == green else AMBER)
        eased = 1 - (1 - share) ** 2
        for road, waiting in enumerate(queues):
            through = int(FLOWS.through[step][road]) if step and share < 1 else 0
            for place in range(-through, waiting):
                origin = place + through if place + through < before[road] else ENTRANCE
                at = _between(origin, ACROSS, share) if place < 0 else _between(origin, place, eased)
                draw_car(canvas, street, road, at, self._gone[road] + place)
            if step and FLOWS.turned_away[step][road]:
                at = _between(ENTRANCE, LONGEST_QUEUE + 0.2, eased)
                draw_car(canvas, street, road, at, self._gone[road] + waiting, 1 - 0.7 * share)
                canvas.icon("cross", street.at(road, at), 0.8 * street.unit, LAMPS[RED])
        for road, number, set_off in self._crossing:
            if (onward := (gui.now - set_off) / seconds - 1) >= 0:
                draw_car(canvas, street, road, _between(ACROSS, EXIT, onward), number)
        return queues

    def _begin(self, step: tuple[int, int, int] | None, now: float) -> None:
        self._began = now if step else -np.inf
        for road in np.flatnonzero(FLOWS.through[step]).tolist() if step else ():
            self._crossing.append((road, self._gone[road], now))
            self._gone[road] += 1
