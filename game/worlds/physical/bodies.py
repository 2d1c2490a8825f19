"""Steps many pymunk bodies at once. `pymunk.batch` is experimental, so only this file touches it."""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from agents.support.arrays import Floats
from agents.support.jit import inline

if TYPE_CHECKING:
    from pymunk import Space

# The columns of a body, in the order that pymunk packs them. Angles are anticlockwise, and y is up.
TURN, X, Y, VX, VY, SPIN, FX, FY, TORQUE = range(9)
_MEMORY = 32  # steps. Each leaves about a hundredth of the error in a joint's impulse, at most


@inline
def place(body: Floats, x: float, y: float, vx: float, vy: float, turn: float, spin: float) -> None:
    body[X], body[Y], body[VX], body[VY], body[TURN], body[SPIN] = x, y, vx, vy, turn, spin


class Bodies:
    """One space that holds `lanes` copies of a world. They have no shapes, and so never collide."""

    def __init__(
        self, build: "Callable[[Space], None]", lanes: int, torques: bool = True, copyable: bool = False
    ) -> None:
        from pymunk import Space, batch

        self._recipe, self._space = (build, lanes, torques, copyable), Space()
        for _ in range(lanes):
            build(self._space)
        # A joint starts from its last impulse, which pymunk cannot copy, so a copy repeats the latest steps.
        self._keeps_steps = copyable and bool(self._space.constraints)
        self._steps: deque[tuple[bytes, float]] = deque(maxlen=_MEMORY)
        fields, outgoing, self._incoming = batch.BodyFields, batch.Buffer(), batch.Buffer()
        motion = fields.ANGLE | fields.POSITION | fields.VELOCITY | fields.ANGULAR_VELOCITY
        given = motion | fields.FORCE | fields.TORQUE if torques else motion | fields.FORCE
        self._set = partial(batch.set_space_bodies, self._space, given, outgoing)
        self._get = partial(batch.get_space_bodies, self._space, motion, self._incoming)
        self._get()  # a buffer that is cleared keeps its memory, so every step comes back in this one array
        returned = np.frombuffer(self._incoming.float_buf()).reshape(-1, SPIN + 1)
        # pymunk may list its static body too, last, and would read past the end of a buffer without it.
        self._packed = np.zeros((len(returned), TORQUE + torques))
        outgoing.set_float_buf(self._packed)
        moving = len(self._space.bodies)
        # Each is (lanes, bodies in a copy, columns). `after` has no forces.
        self.before: Floats = self._packed[:moving].reshape(lanes, moving // lanes, -1)
        self.after: Floats = returned[:moving].reshape(lanes, moving // lanes, -1)

    def __reduce__(self) -> tuple[Any, ...]:
        return Bodies, self._recipe, list(self._steps)

    def __setstate__(self, steps: list[tuple[bytes, float]]) -> None:
        for packed, seconds in steps:
            self._packed.flat[:] = np.frombuffer(packed)
            self.step(seconds)

    def step(self, seconds: float) -> None:
        """Move the bodies from `before`, under the forces there, to `after`."""
        if self._keeps_steps:
            self._steps.append((self._packed.tobytes(), seconds))
        self._set()
        self._space.step(seconds)
        self._incoming.clear()
        self._get()
