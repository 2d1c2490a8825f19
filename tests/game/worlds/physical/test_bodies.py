import pymunk
import pytest

from game.worlds.physical.bodies import FX, FY, SPIN, TORQUE, TURN, VX, VY, Bodies, X, Y, place


def test_each_row_and_column_is_the_pymunk_body_and_field_that_it_names():
    made = []

    def build(space):
        made.extend([pymunk.Body(2, 4), pymunk.Body(2, 4)])
        space.add(*made[-2:])

    bodies = Bodies(build, lanes=3)
    assert bodies.before.shape == (3, 2, 9)
    for number, row in enumerate(bodies.before.reshape(6, 9)):
        place(row, x=number, y=20, vx=1, vy=2, turn=3, spin=4)
        row[FX], row[FY], row[TORQUE] = 4, 8, 24
    bodies.step(0.5)
    for number, (row, body) in enumerate(zip(bodies.after.reshape(6, 6), made, strict=True)):
        by_hand = pytest.approx([number + 0.5, 21, 2, 4, 5, 7])
        assert [*body.position, *body.velocity, body.angle, body.angular_velocity] == by_hand
        assert row[[X, Y, VX, VY, TURN, SPIN]].tolist() == by_hand
