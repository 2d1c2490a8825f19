import pytest
from msgspec.structs import replace
from pygame import FRect, Surface

from game.play.matches.modes import arrange
from game.play.snapshot import Actor, Pane, Snapshot
from game.ui.canvas import Canvas
from game.ui.gui import Gui
from game.ui.layout import take_top
from game.ui.picture import Painter, rgb
from game.ui.theme import THEMES
from game.ui.widgets.scroll import scrolling
from game.worlds.catalogue import level_from, world_of
from game.worlds.env import Move
from tests.racing import quiet

CORRIDOR = level_from({"map": "S..G", "slip": {}, "step_reward": -1, "agent": {"gamma": 1}})


@pytest.mark.parametrize("name", ["cart-pole", "ball", "helicopter"])
def test_a_fall_long_past_leaves_no_wreck_in_the_next_round(name):
    level = level_from({"world": name})
    env = world_of(level).env(0)
    fallen = Actor("You", "human", env.pose, replace(env.step(0), terminated=True), serial=1, steps=9)
    fresh = Snapshot(level, (Pane(actors=(Actor("You", "human", env.pose, serial=2),)),), pace=0.05)
    painter = Painter((640, 360))
    painter.boards(replace(fresh, panes=(Pane(actors=(fallen,)),)), 0)
    assert (rgb(painter.boards(fresh, 60)) == rgb(Painter((640, 360)).boards(fresh, 60))).all()


def test_only_a_blind_player_sees_the_reward_of_an_ordinary_step():
    def pops(revealed):
        walker = Actor("You", "human", (0, 1), Move((0, 0), 1, -1.0, (0, 1), False, False, 1), serial=1)
        painter = Painter((640, 360))
        snapshot = Snapshot(CORRIDOR, (Pane(actors=(walker,), revealed=revealed),), pace=0.1)
        _, soon, later = (rgb(painter.boards(snapshot, seconds)) for seconds in (0, 0.3, 5))
        return (soon != later).any()

    assert pops(((0, 0), (0, 1)))
    assert not pops(None)


def test_a_race_lists_the_latest_moves_first():
    match = arrange(world_of(CORRIDOR).matches()[0], "expert", 0, quiet)(0)
    match.next_round()
    match.update(2)
    match.steer(0, 1)
    match.steer(1, 0)
    rows = match.snapshot().scoreboard.tables[0].rows
    assert [(row.label, *row.cells[0].split()) for row in rows] == [("2", "→", "−1.00"), ("1", "↑", "−1.00")]


def test_a_list_fades_only_at_the_end_that_has_more():
    gui, theme = Gui(), THEMES["dark"]
    gui.begin(Canvas(Surface((200, 200), depth=32), theme, 1.0), 0)
    with scrolling(gui, "list", FRect(20, 20, 100, 150)) as rest:
        gui.canvas.fill(take_top(rest, 400), theme.gold)
    top, bottom = (gui.canvas.surface.get_at((50, y))[:3] for y in (21, 171))
    assert (top, bottom) == (theme.gold, theme.panel)


def test_hiding_the_panels_enlarges_the_board_and_the_mouse_can_bring_them_back(player):
    player.open("two-ways-round")
    before = player.control("board 0").rect
    player.press("h")
    assert player.control("board 0").rect.w > 1.25 * before.w
    player.click("chip H")
    assert player.control("board 0").rect == before


def test_the_mouse_can_take_the_wheel(player):
    player.open(CORRIDOR)
    player.scene.gui.scrolls["controls"] = 10_000, 0
    player.app.draw()
    player.click("pad right")
    move = player.live.snapshot().panes[0].actors[0].move
    assert (move.actor, move.next_state) == ("human", (0, 1))
