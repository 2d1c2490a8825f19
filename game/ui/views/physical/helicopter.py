"""The helicopter, seen from the side, with its target and what its sensors say."""

import math
from functools import lru_cache, partial

from pygame import FRect, Surface, Vector2
from pygame.math import clamp

from game.ui import sprites
from game.ui.canvas import Canvas
from game.ui.gui import Control, Gui, Pointer
from game.ui.keys import Command, Key, Press
from game.ui.layout import centred, take_bottom, take_right
from game.ui.theme import INK, TINY, WHITE, Colour, mix
from game.ui.views.legend import LEGEND_WIDTH, legend
from game.ui.views.physical.effects import breeze, streaks
from game.ui.views.physical.policy_marks import policy_marks
from game.ui.views.physical.sight import Figure, Sight
from game.ui.views.physical.view import PhysicalView
from game.ui.views.view import Hands
from game.worlds.env import Move, Pose
from game.worlds.level import Level
from game.worlds.physical.helicopter import (
    AREA,
    BODY_Y,
    GUST_X,
    GUST_Y,
    TARGET_REACH,
    VELOCITY_Y,
    HelicopterLevel,
    HelicopterPose,
)
from game.worlds.physical.stick import lean_of

_LENGTH, _TARGET_STEP = 2.3, 0.25  # metres: of its picture, and of one key press
_ROTOR_SPEED = 23  # radians a second: any quicker would strobe
_REBOUND = 0.8  # metres that a wreck bounces back from the edge, and so stays in sight
_KEPT_TURN = 6  # degrees


@lru_cache(maxsize=32)
def _body(size: int, colour: Colour, degrees: float) -> Surface:
    return sprites.turned(sprites.icon("helicopter", size, colour), -degrees)


class HelicopterView(PhysicalView):
    painted = True
    panel_axes = (VELOCITY_Y, BODY_Y)
    _sky = FRect(0, 0, 1, 1)  # where the area was last drawn

    def _at(self, x: float, y: float) -> Vector2:
        return Vector2(x, -y) * (self._sky.w / (2 * AREA)) + self._sky.center

    def paint_scenery(self, canvas: Canvas, area: FRect, level: Level, sight: Sight) -> None:
        assert isinstance(level, HelicopterLevel)
        theme, ground = canvas.theme, sight.ground
        if sight.labelled:
            colour = sight.figures[-1].colour if sight.figures else theme.accent
            estimated = any(figure.actor and figure.actor.estimate for figure in sight.figures)
            _draw_key(canvas, take_bottom(area, 18, 4), colour, estimated)
        take_right(area, LEGEND_WIDTH * sight.keyed)
        side = max(min(area.size), 1) if sight.labelled else min(2.3 * area.w, 3.7 * area.h)
        sky = self._sky = centred(area, side, side)
        canvas.fill(sky, mix(theme.panel, theme.accent, 0.1))
        if ground and ground.scale:
            canvas.surface.blit(ground.picture(canvas.pixels(sky).size), canvas.pixels(sky))
            legend(canvas, FRect(sky.right + 10, sky.y, LEGEND_WIDTH, sky.h), ground.scale)
        arrows = ground.arrows() if ground else ()
        policy_marks(
            canvas, ((self._at(x * AREA, y * AREA), sky.w / 28, best, ink) for x, y, best, ink in arrows)
        )
        canvas.box(sky.inflate(4, 4), theme.bad, 4, 2)
        streaks(canvas, sky, sight.wind, sight.drift)
        if sight.labelled:
            _target(canvas, self._at(level.target_x, level.target_y), sky.w / 11)

    def paint_figures(self, canvas: Canvas, level: Level, sight: Sight) -> Vector2:
        assert isinstance(level, HelicopterLevel)
        with canvas.clipped(self._sky):  # or a wreck at the edge would lie on the legend or the key
            for figure in sight.figures:
                self._draw_craft(canvas, level, figure, sight)
        return self._at(*sight.lead[:2])

    def _draw_craft(self, canvas: Canvas, level: HelicopterLevel, figure: Figure, sight: Sight) -> None:
        pose, fallen, seconds = HelicopterPose(*figure.pose), figure.fallen or 0.0, sight.seconds
        size, degrees = self._sky.w * _LENGTH / (2 * AREA), math.degrees(pose.tilt) + 200 * fallen
        reach = AREA - _REBOUND * min(4 * fallen, 1)
        at = self._at(*(clamp(metres, -reach, reach) for metres in (pose.x, pose.y - 4 * fallen**2)))
        if not figure.actor or sight.hurried:  # so that a few kept pictures serve
            degrees = round(degrees / _KEPT_TURN) * _KEPT_TURN % 360
        if not figure.actor:
            size *= 0.6 if figure.fallen is None else 1
            canvas.icon("helicopter", at, size, figure.colour, int(degrees), min(2 * figure.opacity, 1))
            return

        def part(right: float, down: float) -> Vector2:
            return at + Vector2(right, down).rotate(degrees) * size

        if figure.fallen is None:
            wash = 0.16 * min(pose.thrust / max(level.thrust, 0.1), 1.6) ** 2
            for index, right in enumerate((-0.3, -0.16, 0.16, 0.3)):
                top = 0.2 + (3 * seconds + 0.37 * index) % 1 * 0.1
                canvas.line(
                    part(right, top), part(1.1 * right, top + wash), mix(figure.colour, WHITE, 0.5), 1.5
                )
        body = _body(canvas.px(size), canvas.theme.bad if fallen else figure.colour, degrees)
        canvas.sprite(body, at, opacity=figure.opacity)
        turn = _ROTOR_SPEED * seconds
        span, tail = 0.42 * max(abs(math.cos(turn)), abs(math.sin(turn))), Vector2(0.075, 0).rotate_rad(turn)
        for ink, thickness in ((INK, 0.04), (WHITE, 0.02)):
            canvas.line(part(-span, -0.23), part(span, -0.23), ink, thickness * size)
            canvas.line(
                part(-0.42 - tail.x, -0.07 - tail.y),
                part(tail.x - 0.42, tail.y - 0.07),
                ink,
                thickness * size * 0.8,
            )
        if (told := figure.actor.estimate) and figure.fallen is None:
            # Its error is added to the gliding pose, or the mark would run a step ahead of the body.
            error = Vector2(told[:2]) - figure.actor.pose[:2]
            _estimate(canvas, self._at(pose.x + error.x, pose.y + error.y), told[2], 0.07 * size)

    def handle(self, gui: Gui, rect: FRect, body: Vector2, hands: Hands) -> None:
        super().handle(gui, rect, body, hands)
        if isinstance(level := hands.level, HelicopterLevel):
            grip = FRect(self._at(level.target_x, level.target_y) - (20, 20), (40, 40))
            control = Control(f"{self.name} target", grip, focusable=False, tip="Drag to move the target.")
            control.pointer = partial(self._drag, gui, hands)
            if gui.add(control):
                gui.canvas.disc(grip.center, 22, gui.canvas.theme.text, 2)

    def _drag(self, gui: Gui, hands: Hands, pointer: Pointer) -> None:
        if pointer.phase == "drag":
            place = (pointer.at - self._sky.center) * (2 * AREA / self._sky.w)
            _move_target(gui, hands, place.x, -place.y)

    def commands(self, gui: Gui, hands: Hands | None) -> list[Command]:
        def step(press: Press) -> None:
            if hands and isinstance(level := hands.level, HelicopterLevel):
                right, up = Vector2(press.direction) * _TARGET_STEP
                _move_target(gui, hands, level.target_x + right, level.target_y + up)

        return (
            [*super().commands(gui, hands), Command(Key.PAN, hint="Target", on_press=step)] if hands else []
        )

    def wind(self, level: Level, pose: Pose) -> Vector2:
        return breeze(pose[GUST_X], pose[GUST_Y], 1.2)

    def ending(self, level: Level, pose: Pose) -> str:
        return "Crashed"

    def thumbnail(self, canvas: Canvas, rect: FRect, level: Level) -> None:
        self.portrait(canvas, rect, level, [HelicopterPose(0.1, 0.1, 0.18, 0, 0, 0, 10, 0, 0, 0)])

    def narrate(self, level: Level, move: Move) -> str:
        horizontal, vertical = lean_of(move.action)
        thrust = ("held the thrust", "added thrust", "eased the thrust")[vertical]
        return thrust + ("", " and tilted right", " and tilted left")[horizontal]

    def aspect(self, level: Level) -> float:
        return 1.0


def _move_target(gui: Gui, hands: Hands, x: float, y: float) -> None:
    x, y = (round(min(max(value, -TARGET_REACH), TARGET_REACH), 2) for value in (x, y))
    hands.edit(hands.level.replace(target_x=x, target_y=y), "target", gui.stroke)


def _target(canvas: Canvas, at: Vector2, radius: float) -> None:
    canvas.disc(at, radius + 1, canvas.theme.panel, 4.5)
    canvas.disc(at, radius, canvas.theme.good, 2.5)
    canvas.disc(at, min(radius / 4, 3), canvas.theme.good)


def _estimate(canvas: Canvas, at: Vector2, tilt: float, radius: float) -> None:
    arm = Vector2(radius, 0).rotate_rad(tilt)
    for ink, thickness in ((canvas.theme.panel, 4.0), (canvas.theme.violet, 2.0)):
        for reach in (arm * 1.4, arm.rotate(90)):
            canvas.line(at - reach, at + reach, ink, thickness)


def _draw_key(canvas: Canvas, rect: FRect, colour: Colour, estimated: bool) -> None:
    left, y, muted = max(rect.centerx - 150, rect.x), rect.centery, canvas.theme.muted
    labels = [("target", 164), (f"±{AREA:g} m area", 226)]
    if estimated:
        canvas.icon("helicopter", (left + 12, y), 28, colour)
        _estimate(canvas, Vector2(left + 76, y), 0, 5)
        labels += [("truth", 27), ("estimate", 88)]
    else:
        left -= 70  # half the room of those two
    _target(canvas, Vector2(left + 152, y), 6)
    canvas.box(FRect(left + 208, y - 6, 12, 12), canvas.theme.bad, 2, 1.5)
    for text, offset in labels:
        canvas.text(text, (left + offset, y), TINY, muted)
