"""The cart-pole, seen from the side."""

import math

from pygame import FRect, Vector2

from game.ui.canvas import Canvas
from game.ui.numbers import plain
from game.ui.theme import TINY, mix
from game.ui.views.physical.effects import arrow, breeze, streaks
from game.ui.views.physical.sight import Figure, Sight
from game.ui.views.physical.view import PhysicalView
from game.worlds.env import Move, Pose
from game.worlds.level import Level
from game.worlds.physical.cart_pole import ANGLE, GUST, POSITION, CartPoleLevel, CartPose

_LYING = 1.68  # radians from upright, for a pole whose tip is on the ground


class Track:
    """Fits a level into an area. The pole is drawn larger than life where it would be hard to read."""

    def __init__(self, canvas: Canvas, area: FRect, level: CartPoleLevel, labelled: bool) -> None:
        self.canvas, self.level = canvas, level
        self.unit = unit = min(area.h / 26, area.w / 62, 12) if labelled else area.h / 21  # a wheel's radius
        self.half = area.w / 2 - 5.4 * unit  # from the middle to where the cart meets a stop
        room = area.h - 5.2 * unit - 18 * labelled
        longest = min(room, 0.52 * area.w)
        self.pole = longest * min(0.8 * level.pole_length**0.4, 1.0)
        self.middle = area.centerx
        self.rail = area.bottom - 18 * labelled - 0.6 * unit - (room - longest) / 2

    def hinge(self, position: float) -> Vector2:
        share = min(max(position / self.level.position_limit, -1.0), 1.0)
        # On a whole pixel, or the cart's parts would round apart and tremble.
        return Vector2(
            self.canvas.px(self.middle + share * self.half) / self.canvas.scale, self.rail - 4.2 * self.unit
        )

    def along(self, pose: Pose, angle: float, share: float = 1.0) -> Vector2:
        return self.hinge(pose[POSITION]) + Vector2(math.sin(angle), -math.cos(angle)) * (self.pole * share)

    def draw_rail(self, labelled: bool) -> None:
        canvas, theme, unit = self.canvas, self.canvas.theme, self.unit
        reach = self.half + 4.9 * unit
        canvas.box(FRect(self.middle - reach, self.rail, 2 * reach, 0.55 * unit), theme.line, 2)
        for side in (-1, 1):
            stop = FRect(
                self.middle + side * reach - 0.35 * unit, self.rail - 2.8 * unit, 0.7 * unit, 3.35 * unit
            )
            canvas.box(stop, theme.bad, 0.3 * unit)
        for share in (-1, -0.5, 0, 0.5, 1) if labelled else ():
            x, top = self.middle + share * self.half, self.rail + 0.55 * unit
            canvas.fill(FRect(x - 0.75, top, 1.5, 4), theme.line)
            metres = f"{plain(share * self.level.position_limit)} m"
            canvas.text(metres, (x, top + 12), TINY, theme.muted, anchor="center")

    def draw_flag(self) -> None:
        """Taller than the cart, so that it shows behind one that is parked there."""
        canvas, unit, ink = self.canvas, self.unit, self.canvas.theme.good
        foot = Vector2(self.hinge(self.level.target_x).x, self.rail)
        top = foot - (0, 10 * unit)
        canvas.line(foot, top, ink, 0.35 * unit)
        out = math.copysign(3.6 * unit, self.level.target_x)
        canvas.polygon([top, top + Vector2(out, 1.3 * unit), top + Vector2(0, 2.6 * unit)], ink)

    def draw_limits(self, pose: Pose) -> None:
        theme, limit = self.canvas.theme, self.level.angle_limit
        for side in (-1, 1):
            danger = min(max(side * pose[ANGLE] / limit, 0.0), 1.0) ** 2
            colour = mix(mix(theme.line, theme.muted, 0.3), theme.bad, danger)
            self.canvas.dashed(
                self.along(pose, side * limit, 0.1), self.along(pose, side * limit), colour, 1.3, 6
            )

    def draw_cart(self, figure: Figure) -> None:
        canvas, theme, unit, pose = self.canvas, self.canvas.theme, self.unit, CartPose(*figure.pose)
        hinge, colour = self.hinge(pose.position), figure.tint(figure.colour, theme)
        pole = figure.tint(theme.text if figure.fallen is None else theme.bad, theme)
        if figure.actor or figure.fallen is None:
            canvas.box(FRect(hinge.x - 4.7 * unit, hinge.y, 9.4 * unit, 3.1 * unit), theme.panel, unit)
            canvas.box(FRect(hinge.x - 4.5 * unit, hinge.y, 9 * unit, 3.1 * unit), colour, unit)
        canvas.line(
            hinge,
            self.along(pose, _toppled(pose, figure.fallen)),
            pole,
            unit * (0.9 if figure.actor else 0.6),
        )
        if not figure.actor:
            return
        canvas.disc(hinge, 0.85 * unit, theme.panel)
        canvas.disc(hinge, 0.5 * unit, pole)
        spoke = Vector2(0.72 * unit, 0).rotate_rad((hinge.x - self.middle) / (1.1 * unit))
        for side in (-1, 1):
            hub = hinge + Vector2(side * 2.7 * unit, 3.1 * unit)
            canvas.disc(hub, 1.3 * unit, theme.panel)
            canvas.disc(hub, 1.1 * unit, figure.tint(theme.muted, theme))
            for arm in (spoke, spoke.rotate(90)):
                canvas.line(hub - arm, hub + arm, theme.panel, 0.18 * unit)
        # The push is a choice, not a place, so it is not blended from one step to the next.
        if (push := CartPose(*figure.actor.pose).push) and figure.fallen is None:
            tip = hinge + Vector2(-math.copysign(5.2 * unit, push), 1.5 * unit)
            arrow(canvas, tip - Vector2(math.copysign(4.8 * unit, push), 0), tip, colour, 0.48 * unit)


def _toppled(pose: CartPose, seconds: float | None) -> float:
    """An animation, not physics: the pole drops, and bounces once."""
    if seconds is None:
        return pose.angle
    start = min(abs(pose.angle), _LYING)
    swing = start + 1.2 * seconds + 5 * seconds**2
    bounce = 0.14 * math.sin(min(2.4 * (swing - _LYING), math.pi))
    return math.copysign(swing if swing < _LYING else _LYING - bounce, pose.angle)


class CartPoleView(PhysicalView):
    sideways_only = True
    _area: FRect  # of the last scenery

    def paint_scenery(self, canvas: Canvas, area: FRect, level: Level, sight: Sight) -> None:
        assert isinstance(level, CartPoleLevel)
        self._area, track = area, Track(canvas, area, level, sight.labelled)
        air = FRect(area.topleft, (area.w, track.rail - area.y - 4 * track.unit))
        streaks(canvas, air, sight.wind, sight.drift)
        track.draw_rail(sight.labelled)

    def paint_figures(self, canvas: Canvas, level: Level, sight: Sight) -> Vector2:
        assert isinstance(level, CartPoleLevel)
        track = Track(canvas, self._area, level, sight.labelled)
        for figure in (figure for figure in sight.figures if not figure.actor):
            track.draw_cart(figure)
        if level.target_x or level.distance_cost:
            track.draw_flag()
        for figure in (figure for figure in sight.figures if figure.actor):
            if figure.pose is sight.lead:
                track.draw_limits(figure.pose)
            track.draw_cart(figure)
        return track.along(sight.lead, sight.lead[ANGLE], 0.75)

    def wind(self, level: Level, pose: Pose) -> Vector2:
        assert isinstance(level, CartPoleLevel)
        return breeze(pose[GUST], 0, 0.25 * level.pole_mass * max(level.force / level.cart_mass, 1.0))

    def ending(self, level: Level, pose: Pose) -> str:
        assert isinstance(level, CartPoleLevel)
        return "Off the track" if abs(pose[POSITION]) > level.position_limit else "Fell"

    def thumbnail(self, canvas: Canvas, rect: FRect, level: Level) -> None:
        assert isinstance(level, CartPoleLevel)
        reach = level.position_limit
        poses = [
            CartPose(share * reach, 0, angle, 0, 1, 0)
            for share, angle in ((-0.9, -0.3), (0.9, 0.4), (0, 0.16))
        ]
        self.portrait(canvas, rect, level, poses)

    def narrate(self, level: Level, move: Move) -> str:
        deed, angle = ("pushed left", "pushed right", "coasted")[move.action], math.degrees(move.state[ANGLE])
        lean = (
            f"{abs(angle):.1f}° to the {'right' if angle > 0 else 'left'}"
            if abs(angle) >= 0.05
            else "upright"
        )
        return f"{deed} with the pole {lean}"
