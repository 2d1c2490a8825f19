"""A tilted square in perspective. Lengths are in half-widths of the square, from its middle."""

import math

import numpy as np
import pygame
from pygame import FRect, Surface, Vector2, Vector3

from game.ui.canvas import Canvas
from game.ui.shapes import Cells, depicting

CORNERS = ((-1, -1), (1, -1), (1, 1), (-1, 1))
_ELEVATION, _DISTANCE = math.radians(38), 5.5  # of the camera
_SINE, _COSINE = math.sin(_ELEVATION), math.cos(_ELEVATION)
_COARSENESS = 5  # pixels to a sample of the painted picture, which is smooth anyway


class Plate:
    """x is to the right, y away from the viewer, and z up."""

    def __init__(self, area: FRect, tilt_x: float, tilt_y: float) -> None:
        self.size = min(area.w / 2.6, area.h / 2.05)
        self._middle = Vector2(area.centerx, area.centery - 0.14 * self.size)
        self._right, self._away, self.normal = (
            Vector3(axis).rotate_y_rad(tilt_x).rotate_x_rad(-tilt_y)
            for axis in ((1, 0, 0), (0, 1, 0), (0, 0, 1))
        )

    def point(self, x: float, y: float, above: float = 0) -> Vector3:
        return self._right * x + self._away * y + self.normal * above

    def _seen(self, point: Vector3) -> Vector3:
        """Right, down, and depth beyond the plate's middle as a share of the camera's distance."""
        x, y, z = point
        return Vector3(x, -y * _SINE - z * _COSINE, (y * _COSINE - z * _SINE) / _DISTANCE)

    def scale(self, point: Vector3) -> float:
        return self.size / (1 + self._seen(point).z)

    def project(self, point: Vector3) -> Vector2:
        seen = self._seen(point)
        return self._middle + seen.xy * (self.size / (1 + seen.z))

    def at(self, x: float, y: float, above: float = 0) -> Vector2:
        return self.project(self.point(x, y, above))

    def paint(self, canvas: Canvas, picture: Surface) -> None:
        """Lay a square picture on top. Its edges are left rough, for a rim to cover."""
        corners = [self.at(*corner) * canvas.scale for corner in CORNERS]
        origin = Vector2(np.floor(np.array(corners).min(axis=0)).tolist())
        width, height = (int(side) + 2 for side in np.ptp(np.array(corners), axis=0))
        to_screen = np.array([self._seen(self._right), self._seen(self._away), (0, 0, 1)]).T
        if abs(np.linalg.det(to_screen)) < 0.02:  # edge on
            return
        start, shrink = (origin / canvas.scale - self._middle) / self.size, 1 / (self.size * canvas.scale)
        across = start.x + np.linspace(0, width * shrink, width // _COARSENESS + 2)[:, None]
        down = start.y + np.linspace(0, height * shrink, height // _COARSENESS + 2)
        x, y, depth = (a * across + (b * down + c) for a, b, c in np.linalg.inv(to_screen))
        half, depth = (picture.width - 1) / 2, np.where(np.abs(depth) < 1e-6, 1e-6, depth)
        column, row = (((part / depth).clip(-1, 1) * half + half).astype(np.intp) for part in (x, -y))
        coarse = Surface(column.shape, pygame.SRCALPHA)
        pygame.surfarray.pixels2d(coarse)[:] = pygame.surfarray.pixels2d(picture)[column, row] | np.uint32(
            255 << 24
        )
        layer = pygame.transform.smoothscale(coarse, (width, height))
        inside = [corner - origin for corner in corners]
        middle = self._middle * canvas.scale - origin
        for first, second in zip(inside, inside[1:] + inside[:1], strict=True):
            beyond = [first, second, middle + (second - middle) * 4, middle + (first - middle) * 4]
            pygame.draw.polygon(layer, (0, 0, 0, 0), beyond)

        def place(across: float, down: float) -> Vector2:
            return self.at(2 * across - 1, 1 - 2 * down) * canvas.scale - origin

        canvas.surface.blit(depicting(layer, Cells(picture, True, place)), origin)
