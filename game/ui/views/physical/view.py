"""What the views of physical worlds share: the pane, the motion, shoves and the overlays."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import ClassVar

import numpy as np
from pygame import FRect, Vector2

from game.play.slides.slide import Viewpoint
from game.play.snapshot import Actor, Pane, Snapshot
from game.ui.canvas import Canvas
from game.ui.gui import Control, Gui
from game.ui.keys import Command, Key, Press
from game.ui.layout import inset, take_top
from game.ui.numbers import fixed
from game.ui.theme import LARGE, PADDING, SMALL
from game.ui.views.physical.layout import take_overlay_panel
from game.ui.views.physical.motion import FALL_SECONDS, Crowd, Motion
from game.ui.views.physical.overlay_panel import SIDE, OverlayPanel
from game.ui.views.physical.scenery import Scenery
from game.ui.views.physical.shoving import Shoving
from game.ui.views.physical.sight import Figure, Sight
from game.ui.views.physical.slices import Axes, Slicer
from game.ui.views.view import Hands, View
from game.worlds.catalogue import world_of
from game.worlds.env import Observation, Pose
from game.worlds.level import Level
from game.worlds.physical.world import Physical

_HEADING = 30
_GROUND_SIDE = 15
_GHOST, _RIVAL, _WRECK = 0.16, 0.55, 0.6  # opacities
_WIND_SPEED = 1.1  # widths of the scene a second


class PhysicalView(View):
    overlays = ("values", "policy", "visits")
    mouse_hint = ("Drag", "Flick")
    arena, painted = True, False
    sideways_only: ClassVar[bool] = False
    panel_axes: ClassVar[Axes | None] = None  # for the map beside it, so as not to show the same twice

    def __init__(self, name: str, leader: View | None = None) -> None:
        super().__init__(name)
        first = leader if isinstance(leader, PhysicalView) else None
        self._shoving: Shoving = first._shoving if first else Shoving(self.sideways_only)
        self._overlay_panel: OverlayPanel = first._overlay_panel if first else OverlayPanel()
        self._beside, self._ground = Slicer(SIDE), Slicer(_GROUND_SIDE)
        self._state: Observation = ()  # where the main actor is drawn
        self._views: list[PhysicalView] = first._views if first else []  # one for each pane
        self._views.append(self)
        self._world: Physical | None = None
        self._motions: list[Motion] = []
        self._crowd, self._scenery = Crowd(), Scenery()
        self._drift, self._seconds = Vector2(), 0.0

    @property
    def viewpoint(self) -> Viewpoint:
        return Viewpoint(axes=self._overlay_panel.axes)

    def look_from(self, viewpoint: Viewpoint, level: Level) -> None:
        self._overlay_panel.axes = viewpoint.axes

    @abstractmethod
    def paint_scenery(self, canvas: Canvas, area: FRect, level: Level, sight: Sight) -> None:
        """Draw what lies behind the figures. At speed, one drawing serves a few frames."""

    @abstractmethod
    def paint_figures(self, canvas: Canvas, level: Level, sight: Sight) -> Vector2:
        """On the scenery as it was last drawn. Returns the point at which a shove hits the world."""

    @abstractmethod
    def wind(self, level: Level, pose: Pose) -> Vector2: ...

    @abstractmethod
    def ending(self, level: Level, pose: Pose) -> str:
        """Why an episode ended there, in a word or two."""

    def world(self, level: Level) -> Physical:
        if self._world is None or not (self._world.level is level or self._world.level == level):
            world = world_of(level)
            assert isinstance(world, Physical)
            self._world = world
        return self._world

    def draw(self, gui: Gui, rect: FRect, snapshot: Snapshot, pane: Pane, hands: Hands | None) -> None:
        canvas, level, rect = gui.canvas, snapshot.level, rect.copy()
        world, sight = self.world(level), self._sight(gui, snapshot, pane)
        self._state = sight.lead[: len(world.variables)]
        agents = sum(other.estimates is not None for other in snapshot.panes)
        if agents and set(self.overlays) & set(snapshot.overlays):
            if not snapshot.scoreboard:  # a match leaves all its room to the worlds
                place = take_overlay_panel(rect, len(snapshot.panes) if agents == 1 else 1)
                if not gui.partial:
                    self._overlay_panels(gui, place, snapshot, agents == 1)
            sight = replace(sight, keyed=self.painted)
        area, inside = inset(rect, PADDING, 10), inset(rect, 4)
        if not gui.partial:
            canvas.panel(rect)
        if min(area.size) < 2 * _HEADING:
            return
        heading = take_top(area, _HEADING)
        with canvas.clipped(inside):
            if not self._scenery.lay(gui, inside):
                if sight.keyed and pane.estimates:
                    told = _told(world, pane)
                    ground = self._ground.slice(gui, snapshot, world, pane.estimates, told, world.map_axes)
                    sight = replace(sight, ground=ground)
                if gui.partial:
                    canvas.fill(inside, canvas.theme.panel)
                self.paint_scenery(canvas, area, level, sight)
                self._scenery.keep(gui, inside)
            body = self.paint_figures(canvas, level, sight)
            if hands:
                self.handle(gui, rect, body, hands)
        self._heading(canvas, heading, level, pane)

    def _overlay_panels(self, gui: Gui, place: FRect, snapshot: Snapshot, alone: bool) -> None:
        """The last pane draws them all, so that a lone agent's can have every pane's place."""
        overlay_panel, index, count = self._overlay_panel, self._views.index(self), len(snapshot.panes)
        overlay_panel.places[index] = place
        if index != count - 1:
            return
        places = [overlay_panel.places.get(other, place) for other in range(count)]
        for view, pane, own in zip(self._views, snapshot.panes, places, strict=False):
            view._aside(gui, own.unionall(places) if alone else own, snapshot, pane)

    def _aside(self, gui: Gui, rect: FRect, snapshot: Snapshot, pane: Pane) -> None:
        if not pane.estimates:
            return
        world, actor = self.world(snapshot.level), _lead(pane)
        axes = self._overlay_panel.axes or self.panel_axes or world.map_axes
        cut = self._beside.slice(gui, snapshot, world, pane.estimates, _told(world, pane), axes)
        colour = gui.canvas.theme.role(actor.role if actor else "agent")
        self._overlay_panel.draw(gui, self.name, rect, world, cut, self._state, colour)

    def handle(self, gui: Gui, rect: FRect, body: Vector2, hands: Hands) -> None:
        """Offer the mouse what it can do to the world."""
        gui.add(
            Control(self.name, rect, pointer=partial(self._shoving.pointer, hands, body), focusable=False)
        )
        self._shoving.draw(gui, body)

    def _sight(self, gui: Gui, snapshot: Snapshot, pane: Pane) -> Sight:
        theme, now, world = gui.canvas.theme, gui.now, self.world(snapshot.level)
        if len(self._motions) != len(pane.actors):
            self._motions = [Motion() for _ in pane.actors]
        ghosts = self._crowd.poses(pane.ghosts, np.ptp(world.ranges, axis=1), snapshot.pace, now)
        figures = [Figure(pose, theme.muted, _GHOST) for pose in ghosts]
        lead, seconds = (0.0,) * len(world.pose_type._fields), 0.0
        for actor, motion in sorted(
            zip(pane.actors, self._motions, strict=True), key=lambda pair: _rank(pair[0])
        ):
            motion.follow(actor, snapshot, now)
            gui.animating |= motion.moving(now)
            for pose, age in motion.wrecks(now):
                figures.append(Figure(pose, theme.bad, _WRECK * (1 - age / FALL_SECONDS), age))
            lead, seconds = motion.pose(now), motion.steps(now) * world.step_seconds
            opacity = _RIVAL if actor.role == "ghost" else 1.0
            figures.append(Figure(lead, theme.role(actor.role), opacity, motion.fallen(now), actor))
        # The air moves by the world's clock, so it slows and stops with everything else.
        wind, passed = self.wind(snapshot.level, lead), min(max(seconds - self._seconds, 0), 0.1)
        self._drift, self._seconds = self._drift + wind * (passed * _WIND_SPEED), seconds
        return Sight(figures, lead, seconds, wind, self._drift, hurried=self._scenery.hurried(gui))

    def _heading(self, canvas: Canvas, rect: FRect, level: Level, pane: Pane) -> None:
        theme, actor, right = canvas.theme, _lead(pane), rect.right
        if actor:
            ended = actor.move is not None and actor.move.terminated
            time = f"{fixed(actor.steps * self.world(level).step_seconds, 2 if ended else 1)} s"
            right = canvas.text(time, rect.midright, LARGE + 2, None, "Semibold", "midright").left - 12
            if ended and self._motions[pane.actors.index(actor)].down:
                words = self.ending(level, actor.pose)
                right = canvas.text(
                    words, (right, rect.centery + 1), SMALL + 2, theme.bad, "Semibold", "midright"
                ).left
        if pane.title:
            colour = theme.role(actor.role) if actor else theme.text
            canvas.text(pane.title, rect.midleft, LARGE - 1, colour, "Semibold", width=right - rect.x - 10)

    def portrait(self, canvas: Canvas, rect: FRect, level: Level, poses: Sequence[Pose]) -> None:
        """A thumbnail: the last pose is the actor's, and the others are ghosts."""
        theme, lead = canvas.theme, poses[-1]
        ghosts = [Figure(pose, theme.muted, 1.5 * _GHOST) for pose in poses[:-1]]
        actor = Figure(lead, theme.accent, actor=Actor("", "agent", lead))
        canvas.box(rect, theme.panel, 5)
        sight = Sight([*ghosts, actor], lead, labelled=False)
        with canvas.clipped(rect):
            self.paint_scenery(canvas, inset(rect, 4), level, sight)
            self.paint_figures(canvas, level, sight)

    def commands(self, gui: Gui, hands: Hands | None) -> list[Command]:
        return [Command(Key.NUDGE, hint="Shove", on_press=partial(self._nudge, hands))] if hands else []

    def _nudge(self, hands: Hands, press: Press) -> None:
        if not press.repeat:
            self._shoving.shove(hands, Vector2(press.direction[0], -press.direction[1]))


def _told(world: Physical, pane: Pane) -> Observation:
    """The state as the agent knows it."""
    actor, count = _lead(pane), len(world.variables)
    return (actor.estimate or actor.pose[:count]) if actor else (0.0,) * count


def _rank(actor: Actor) -> int:
    """Higher ranks are drawn in front."""
    return ("ghost", "partner", "agent", "human").index(actor.role)


def _lead(pane: Pane) -> Actor | None:
    return max(reversed(pane.actors), key=_rank, default=None)
