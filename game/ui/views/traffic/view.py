"""The traffic lights' view."""

from functools import partial

from msgspec.structs import replace
from pygame import FRect

from game.play.snapshot import Actor, Pane, Snapshot
from game.ui.canvas import Canvas
from game.ui.gui import Control, Gui
from game.ui.keys import Command, Key, Press
from game.ui.layout import centred, take_left, take_top
from game.ui.theme import BODY, GAP
from game.ui.views.mdp.board import Board
from game.ui.views.mdp.view import MdpView
from game.ui.views.picker import Choose
from game.ui.views.traffic.cars import Cars
from game.ui.views.traffic.street import ACROSS, GREEN, RED, Street, draw_car, draw_ground, draw_signal
from game.ui.views.traffic.waiting import WaitPanel
from game.ui.views.view import Hands, View
from game.worlds.env import Move
from game.worlds.finite.traffic.junction import LONGEST_QUEUE, MAIN, ROADS, SIDE, parts_of, road_along
from game.worlds.finite.traffic.world import TrafficLevel
from game.worlds.level import Level
from game.worlds.problem import Problem

_TITLE = 26
_STREET_SHARE = 0.46  # of the width, beside the plot
_KEY = "M: green for the main road · S: for the side street"
_ROAD_NAMES = ("main road", "side street")


class TrafficView(MdpView):
    """The junction, beside the plot that any MDP of a few numbers gets."""

    overlays = ("values", "policy", "visits", "error")
    mouse_hint = ("Click", "Green for a road")

    def __init__(self, name: str, leader: View | None = None) -> None:
        super().__init__(name, leader)
        self._cars, self._waits = Cars(), WaitPanel()

    def _boards_for(self, problem: Problem, level: Level) -> dict[str, Board]:
        return {"Plot": super()._boards_for(problem, level)["Plot"]}

    def draw(self, gui: Gui, rect: FRect, snapshot: Snapshot, pane: Pane, hands: Hands | None) -> None:
        canvas, level, area = gui.canvas, snapshot.level, rect.copy()
        assert isinstance(level, TrafficLevel)
        if gui.partial:
            return  # at speed nothing here moves between whole drawings, and training needs the time
        plotted = pane.estimates is not None and bool(snapshot.overlays) and not snapshot.plain
        if plotted and len(snapshot.panes) > 1:
            # A split view has no room for both, and is for comparing what was learned.
            assert pane.estimates
            title = f"{pane.title} · {self._waits.summary(gui, pane.estimates, level.rates)}"
            super().draw(gui, rect, snapshot, replace(pane, title=title), hands)
            return
        head = take_top(area, _TITLE * bool(pane.title))
        side = min(area.h, area.w * (_STREET_SHARE if plotted else 1))
        place = take_left(area, side, GAP) if plotted else area
        street = Street(centred(place, side, side))
        colour = canvas.theme.role(pane.actors[0].role) if pane.actors else canvas.theme.text
        at = street.rect.x + 2, street.rect.y - head.h / 2
        canvas.text(pane.title, at, BODY + 1, colour, "Semibold", width=rect.right - at[0])
        self._draw_junction(gui, street, snapshot.pace, pane.actors[-1] if pane.actors else None)
        if pane.estimates:
            self._waits.draw(gui, street.block, pane.estimates, level.rates, snapshot.plain)
        if plotted:
            super().draw(gui, area, snapshot, replace(pane, title=_KEY), hands)

    def _draw_junction(self, gui: Gui, street: Street, pace: float, actor: Actor | None) -> None:
        canvas, choose = gui.canvas, self.choose
        draw_ground(canvas, street)
        queues = None
        if actor:
            with canvas.clipped(street.rect):
                queues = self._cars.draw(gui, street, actor, pace)
        _label_roads(canvas, street, queues)
        if choose:
            for road, name in enumerate(ROADS):
                place = street.road(road).inflate(street.unit, street.unit).clip(street.rect)
                gui.add(Control(f"green {name}", place, partial(choose, road), focusable=False))

    def choosing(self, choose: Choose, hint: str) -> list[Command]:
        def turn(press: Press) -> None:
            choose(road_along(*press.direction))

        return [Command(Key.MOVE, hint=hint, on_press=turn)]

    def thumbnail(self, canvas: Canvas, rect: FRect, level: Level) -> None:
        """The crossing, close up."""
        place = FRect(0, 0, min(rect.w, 1.9 * rect.h), rect.h)
        place.center = rect.center
        side = max(1.1 * place.w, 1.9 * place.h)
        street = Street(FRect(place.right - side, place.y, side, side))
        with canvas.clipped(place):
            draw_ground(canvas, street)
            for road, lit, places in ((MAIN, RED, range(6)), (SIDE, GREEN, (ACROSS, -1.2, 0.6, 2.2))):
                draw_signal(canvas, street, road, lit)
                for number, at in enumerate(places):
                    draw_car(canvas, street, road, at, number)

    def aspect(self, level: Level) -> float:
        return 1.0

    def narrate(self, level: Level, move: Move) -> str:
        main, side, had = parts_of(int(move.state[0]))
        did = "kept" if move.action == had else "switched"
        way = "on" if move.action == had else "to"
        return f"{did} green {way} the {_ROAD_NAMES[move.action]}, with {main} and {side} waiting"

    def sound(self, level: Level, move: Move) -> str | None:
        return "step" if move.actor == "human" and move.action != parts_of(int(move.state[0]))[-1] else None


def _label_roads(canvas: Canvas, street: Street, queues: list[int] | None) -> None:
    size, muted = min(0.6 * street.unit, 20), canvas.theme.muted
    main, side = (f"{queues[road]} waiting" if queues else "" for road in (MAIN, SIDE))
    name = canvas.text("Main road", street.at(MAIN, LONGEST_QUEUE + 0.4, -1.45), size, weight="Semibold")
    canvas.text(main, (name.right + size / 2, name.centery), size, muted)
    first, second, third = (street.at(SIDE, 4.6 + 0.75 * line, -1.12) for line in range(3))
    canvas.text("Side", first, size, weight="Semibold")
    canvas.text("street", second, size, weight="Semibold")
    canvas.text(side, third, 0.82 * size, muted)
