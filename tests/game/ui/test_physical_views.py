from itertools import pairwise

import numpy as np
import pytest
from msgspec.structs import replace
from pygame import Surface, Vector2

from agents.support.declare import knobs
from agents.values.estimates import Estimates
from game.play.session.trainer import pane_of
from game.play.snapshot import Actor, Pane, Snapshot
from game.play.training.run import Run
from game.ui.canvas import Canvas
from game.ui.gui import Gui
from game.ui.keys import Key, Press
from game.ui.picture import Painter, rgb
from game.ui.stage import Stage
from game.ui.theme import THEMES
from game.ui.views.physical.motion import Motion
from game.worlds.catalogue import level_from, world_of
from game.worlds.env import Move
from tests.on_screen import writing

each_world = pytest.mark.parametrize("name", ["cart-pole", "ball", "helicopter"])


class Table:
    """A stage with hands that only take notes."""

    def __init__(self, name):
        self.level, self.shoves = level_from({"world": name}), []
        self.gui, self.stage = Gui(), Stage()

    def edit(self, level, label="edit", stroke=None):
        self.level = level

    def shove(self, horizontal, vertical):
        self.shoves.append((horizontal, vertical))

    def draw(self, *panes, now=0.0):
        self.gui.begin(Canvas(Surface((940, 560), depth=32), THEMES["dark"], 1.0), now)
        self.stage.draw(self.gui, self.gui.canvas.area, shot(self.level, *panes), self)
        self.gui.end()
        return {control.name: control for control in self.gui.controls}


def frame(snapshot, size):
    return rgb(Painter(size).boards(snapshot))


def shot(level, *panes):
    return Snapshot(level, panes, ("values", "policy"), pace=0.1)


def pane(level, thinks=True):
    world = world_of(level)
    q = np.random.default_rng(0).random((world.shape.rows, len(world.actions)))
    estimates = Estimates(q, np.ones(q.shape, int)) if thinks else None
    return Pane("", (Actor("", "agent", world.env().pose),), estimates, (world.env(1).pose,))


@each_world
def test_the_actor_shows_at_the_extremes_of_every_setting(name):
    level = level_from({"world": name})
    numbers = [knob for knob in knobs(type(level)).values() if knob.low is not None]
    for end in ("low", "high"):
        extreme = level.replace(**{knob.name: getattr(knob, end) for knob in numbers})
        for panes in ([Pane()], [pane(extreme, False)], [pane(extreme)] * 3):
            picture = frame(shot(extreme, *panes), (600, 400))
            blue = (np.abs(picture - np.array(THEMES["dark"].accent)).max(axis=2) < 20).sum()
            assert blue or not panes[0].actors


@each_world
def test_duel_worlds_match_in_size_and_a_still_one_sleeps(name):
    table = Table(name)
    controls = table.draw(pane(table.level, False), pane(table.level))
    assert controls["board 0"].rect.size == controls["board 1"].rect.size
    assert "board 1 across" in controls
    assert not table.gui.animating


def test_motion_glides_within_an_episode_but_not_across_a_restart():
    motion, snapshot = Motion(), shot(level_from({"world": "cart-pole"}))
    fall = Move((0,), 0, 1, (1,), True, False, 0)
    motion.follow(Actor("", "agent", (0.0,), None, 1, 1), snapshot, 0)
    motion.follow(Actor("", "agent", (1.0,), fall, 2, 2), snapshot, 1)
    assert motion.pose(1.05) == pytest.approx((0.5,))
    motion.follow(Actor("", "agent", (5.0,), None, 3, 1), snapshot, 1.1)
    assert motion.pose(1.1) == (5.0,)
    assert motion.wrecks(1.1) == [((1.0,), 0)]


def test_a_click_pushes_the_pole_away_and_a_flick_along():
    table = Table("cart-pole")
    table.draw(pane(table.level))
    for start, end in (((30, 200), (30, 200)), ((200, 200), (110, 200))):
        table.gui.mouse_down(Vector2(start), 1)
        table.gui.mouse_up(Vector2(end), 1)
    assert table.shoves == [(1, 0), (-1, 0)]


def test_the_target_follows_keys_and_mouse_within_its_reach():
    table = Table("helicopter")
    commands = table.stage.view(table.level).commands(table.gui, table)
    next(command for command in commands if command.key is Key.PAN).run(Press("ctrl+up"))
    assert table.level.target_y == 0.25
    table.gui.mouse_down(Vector2(table.draw(pane(table.level))["board 0 target"].rect.center), 1)
    table.gui.mouse_moved(Vector2(939, 559))
    assert (table.level.target_x, table.level.target_y) == (2, -2)


def test_a_random_initial_q_is_shown_where_the_agent_has_never_been():
    def words(settings):
        run = Run(level_from({"world": "cart-pole", "agent": settings}))
        with writing() as lines:
            frame(shot(run.level, pane_of(run)), (1280, 720))
        return [text for text, _ in lines]

    assert "?" in words({}) and "?" not in words({"initial_q": "random"})


@each_world
def test_at_speed_the_actor_moves_in_every_frame_and_a_pause_shows_all_as_it_is(name):
    level, canvas = level_from({"world": name}), Canvas.blank((940, 560), THEMES["dark"], 1.0)
    thinking, gui, stage, pictures = pane(level), Gui(), Stage(), []

    def drawn(gui, stage, seed, now, partial=False):
        pose = world_of(level).env(seed).pose
        moved = replace(thinking, actors=(Actor("", "agent", pose),))
        if not partial:
            canvas.surface.fill(canvas.theme.background)
            gui.begin(canvas, now)
        gui.now, gui.partial = now, partial
        stage.draw(gui, canvas.area, Snapshot(level, (moved,), ("values", "policy")))
        return rgb(canvas.surface)

    for count in range(5):
        pictures.append(drawn(gui, stage, count, count / 60, partial=count % 4 > 0))
    assert all((earlier != later).any() for earlier, later in pairwise(pictures))
    assert gui.animating  # so that there is one more frame
    assert (drawn(gui, stage, 4, 1.0) == drawn(Gui(), Stage(), 4, 1.0)).all()


def test_a_helicopter_at_the_edge_leaves_the_legend_and_the_key_clear():
    level = level_from({"world": "helicopter"})
    thinking, hovering = pane(level), (0.0,) * 10

    def with_a_wreck_at(x, y):
        wreck = replace(thinking, actors=(Actor("", "agent", hovering),), ghosts=((x, y, *hovering[2:]),))
        return frame(shot(level, wreck), (1280, 720))

    inside = with_a_wreck_at(-2, -2)
    _, frame_columns = np.nonzero((inside[:600] == THEMES["dark"].bad).all(axis=2))
    rows, columns = np.nonzero((with_a_wreck_at(4, -2) != inside).any(axis=2))
    assert len(rows) and columns.max() <= frame_columns.max()
