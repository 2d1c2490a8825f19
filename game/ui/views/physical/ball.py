"""The ball on its plate, in perspective."""

import math
from functools import lru_cache

import numpy as np
from pygame import FRect, Surface, Vector2, Vector3

from game.ui import sprites
from game.ui.canvas import Canvas
from game.ui.layout import inset, take_right
from game.ui.theme import INK, WHITE, Colour, mix
from game.ui.views.legend import LEGEND_WIDTH, legend
from game.ui.views.physical.effects import breeze, streaks
from game.ui.views.physical.motion import FALL_SECONDS
from game.ui.views.physical.plate import CORNERS, Plate
from game.ui.views.physical.policy_marks import policy_marks
from game.ui.views.physical.sight import Figure, Sight
from game.ui.views.physical.view import PhysicalView
from game.worlds.env import Move, Pose
from game.worlds.level import Level
from game.worlds.physical.ball import BALL_X, GUST_X, GUST_Y, TILT_X, TILT_Y, VELOCITY_X, BallLevel, BallPose
from game.worlds.physical.stick import lean_of

_RADIUS, _THICKNESS, _FLOOR = 0.125, 0.08, -1.15
_SMALLEST = 7  # a ball's radius in layout units, so that it shows in a thumbnail


@lru_cache(maxsize=128)
def _sphere(size: int, colour: Colour) -> Surface:
    shades = (0, mix(colour, WHITE, 0.9)), (0.35, colour), (1, mix(colour, INK, 0.6))
    stops = "".join(f'<stop offset="{at}" stop-color="{sprites.hex_of(shade)}"/>' for at, shade in shades)
    return sprites.svg(
        f'<defs><radialGradient id="lit" gradientUnits="userSpaceOnUse" cx="{0.36 * size}" cy="{0.3 * size}" '
        f'r="{0.72 * size}">{stops}</radialGradient></defs><circle cx="{size / 2}" cy="{size / 2}" '
        f'r="{0.48 * size}" fill="url(#lit)" stroke="{sprites.hex_of(INK)}" stroke-width="{0.035 * size}"/>',
        size, size,
    )  # fmt: skip


@lru_cache(maxsize=128)
def _oval(width: int, colour: Colour, opacity: float) -> Surface:
    shape = f'cx="{width / 2}" cy="{width / 4}" rx="{width / 2}" ry="{width / 4}"'
    return sprites.svg(
        f'<ellipse {shape} fill="{sprites.hex_of(colour)}" opacity="{opacity}"/>', width, width // 2 + 1
    )


def _centre(plate: Plate, edge: float, figure: Figure) -> Vector3:
    pose, seconds = BallPose(*figure.pose), figure.fallen or 0.0
    spot = Vector2(pose.x, pose.y) / edge
    spot = spot.clamp_magnitude(1.6) * (1 + 0.45 * seconds) if spot else spot
    return plate.point(spot.x, spot.y, _RADIUS) - Vector3(0, 0, 3.5 * seconds**2)


def _behind(edge: float, figure: Figure) -> bool:
    """Whether it has dropped out of sight, behind the plate."""
    return (figure.fallen or 0) > 0.2 and BallPose(*figure.pose).y > -edge


def _draw_ball(canvas: Canvas, plate: Plate, edge: float, figure: Figure) -> None:
    centre = _centre(plate, edge, figure)
    at, radius = plate.project(centre), max(_RADIUS * plate.scale(centre), _SMALLEST)
    if not figure.actor and figure.fallen is None:
        foot = plate.project(centre - plate.normal * (_RADIUS / 2))
        canvas.sprite(_sphere(canvas.px(radius), canvas.theme.muted), foot, opacity=3 * figure.opacity)
        return
    if figure.fallen is None:
        foot = plate.project(centre - plate.normal * _RADIUS + Vector3(0.03, 0, 0))
        canvas.sprite(_oval(canvas.px(2.2 * radius), INK, 0.45), foot)
    opacity = figure.opacity if figure.actor else min(2 * figure.opacity, 1)
    left = 1 - ((figure.fallen or 0) / FALL_SECONDS) ** 4
    canvas.sprite(_sphere(canvas.px(2 * radius), figure.colour), at, opacity=opacity * left)


def _draw_slab(canvas: Canvas, plate: Plate) -> None:
    theme, foot = canvas.theme, plate.project(Vector3(0, 0, _FLOOR))
    canvas.sprite(_oval(canvas.px(0.7 * plate.size), theme.raised, 1), foot)
    half = 0.045 * plate.size  # a box, since a line so thick is slow
    canvas.box(FRect(foot.x - half, top := plate.at(0, 0).y, 2 * half, foot.y + half - top), theme.line, half)
    for first, second, light in ((2, 3, 0.1), (1, 2, 0.1), (3, 0, 0.35), (0, 1, 0.25)):
        ends = CORNERS[first], CORNERS[second]
        face = [plate.at(*end) for end in ends] + [plate.at(*end, -_THICKNESS) for end in ends[::-1]]
        if (face[1] - face[0]).cross(face[3] - face[0]) > 0:  # it faces the viewer
            canvas.polygon(face, mix(theme.line, theme.muted, light))


class BallView(PhysicalView):
    painted = True
    panel_axes = (BALL_X, VELOCITY_X)
    _plate: Plate  # as the last scenery has it...
    _clear: FRect  # ...and what is clear of its legend

    def paint_scenery(self, canvas: Canvas, area: FRect, level: Level, sight: Sight) -> None:
        assert isinstance(level, BallLevel)
        key = take_right(area, LEGEND_WIDTH * sight.keyed)
        if sight.ground and sight.ground.scale:
            legend(canvas, inset(key, 0, 0.15 * key.h).move(8, 0), sight.ground.scale)
        plate, edge = Plate(area, sight.lead[TILT_X], sight.lead[TILT_Y]), level.plate_size / 2
        streaks(canvas, area, sight.wind, sight.drift)
        self._plate, self._clear = plate, FRect(0, 0, area.right + 6, canvas.area.h)
        with canvas.clipped(self._clear):
            for figure in sight.figures:
                if _behind(edge, figure):
                    _draw_ball(canvas, plate, edge, figure)
            _draw_slab(canvas, plate)
            self._draw_top(canvas, plate, sight)

    def paint_figures(self, canvas: Canvas, level: Level, sight: Sight) -> Vector2:
        plate, edge = self._plate, level.setting("plate_size") / 2
        with canvas.clipped(self._clear):
            for figure in sight.figures:
                if not _behind(edge, figure):
                    _draw_ball(canvas, plate, edge, figure)
        return plate.project(_centre(plate, edge, Figure(sight.lead, WHITE)))

    def _draw_top(self, canvas: Canvas, plate: Plate, sight: Sight) -> None:
        theme, ground, rim = canvas.theme, sight.ground, [plate.at(*corner) for corner in CORNERS]
        if ground and ground.scale:
            plate.paint(canvas, ground.picture((128, 128)))
        else:
            canvas.polygon(rim, theme.raised)
            for line in (-0.6, -0.2, 0.2, 0.6):
                canvas.line(plate.at(line, -1), plate.at(line, 1), theme.line)
                canvas.line(plate.at(-1, line), plate.at(1, line), theme.line)
        for index, corner in enumerate(rim):
            canvas.line(rim[index - 1], corner, theme.muted, 3 if sight.labelled else 1)
        arrows, size = ground.arrows() if ground else (), plate.size
        policy_marks(
            canvas, ((plate.at(x, y), size * (0.1 - 0.015 * y), best, ink) for x, y, best, ink in arrows)
        )

    def wind(self, level: Level, pose: Pose) -> Vector2:
        return breeze(pose[GUST_X], pose[GUST_Y], 1.5)

    def ending(self, level: Level, pose: Pose) -> str:
        return "Dropped"

    def thumbnail(self, canvas: Canvas, rect: FRect, level: Level) -> None:
        assert isinstance(level, BallLevel)
        spots = np.array([(-0.3, 0.2), (0.3, 0.3), (0.1, -0.2)]) * level.plate_size
        self.portrait(canvas, rect, level, [BallPose(0.16, -0.05, x, y, 0, 0, 0, 0) for x, y in spots])

    def narrate(self, level: Level, move: Move) -> str:
        horizontal, vertical = lean_of(move.action)
        way = " and ".join(
            filter(None, (("", "right", "left")[horizontal], ("", "away", "forward")[vertical]))
        )
        distance = math.hypot(*move.state[BALL_X : BALL_X + 2])
        return f"{f'tilted {way}' if way else 'held still'} with the ball {distance:.1f} m off centre"

    def aspect(self, level: Level) -> float:
        return 1.1
