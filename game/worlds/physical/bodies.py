"""Steps many pymunk bodies at once. `pymunk.batch` is experimental, so only this file touches it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from agents.support.arrays import Floats
from agents.support.jit import inline

if TYPE_CHECKING:
    from pymunk import Space

# The columns of a body, in the order that pymunk packs them. Angles are anticlockwise, and y is up.
TURN, X, Y, VX, VY, SPIN, FX, FY, TORQUE = range(9)
_COLUMNS = 9


@inline
def place(body: Floats, x: float, y: float, vx: float, vy: float, turn: float, spin: float) -> None:
    body[X], body[Y], body[VX], body[VY], body[TURN], body[SPIN] = x, y, vx, vy, turn, spin


class Bodies:
    """One space that holds `lanes` copies of a world. They have no shapes, and so never collide."""

    def __init__(self, build: "Callable[[Space], None]", lanes: int, copyable: bool = False) -> None:
        from pymunk import Space, batch

        self._build, self._space = build, Space()
        for _ in range(lanes):
            build(self._space)
        # A joint starts from its last impulse, which pymunk cannot copy, so a copy repeats the steps.
        self._keeps_steps = copyable and bool(self._space.constraints)
        self._steps: list[tuple[bytes, float]] = []
        self._get, self._set = batch.get_space_bodies, batch.set_space_bodies
        self._fields = batch.BodyFields.ALL
        self._outgoing, self._incoming = batch.Buffer(), batch.Buffer()
        # pymunk lists its static body too, last, and would read past the end of a buffer without it.
        self._packed = self._read().copy()
        self._outgoing.set_float_buf(self._packed)
        moving = self._packed[: len(self._space.bodies) * _COLUMNS]
        self.array: Floats = moving.reshape(lanes, -1, _COLUMNS)  # (lanes, bodies in a copy, columns)

    def __reduce__(self) -> tuple[Any, ...]:
        return Bodies, (self._build, len(self.array), self._keeps_steps), self._steps

    def __setstate__(self, steps: list[tuple[bytes, float]]) -> None:
        for packed, seconds in steps:
            self._packed[:] = np.frombuffer(packed)
            self.step(seconds)

    def step(self, seconds: float) -> None:
        """Move the bodies in `array` under the forces there."""
        if self._keeps_steps:
            self._steps.append((self._packed.tobytes(), seconds))
        self._set(self._space, self._fields, self._outgoing)
        self._space.step(seconds)
        self._packed[:] = self._read()

    def _read(self) -> Floats:
        self._incoming.clear()
        self._get(self._space, self._fields, self._incoming)
        return np.frombuffer(self._incoming.float_buf())
