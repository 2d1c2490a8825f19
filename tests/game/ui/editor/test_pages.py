import pygame
import pytest

from game.files.levels import open_level
from game.worlds.finite.maze.generators import generate
from game.worlds.finite.maze.level import Slip


@pytest.fixture
def live(player):
    live = player.open("two-ways-round").live
    player.press("e")
    return live


def type_number(player, name, text):
    player.click(f"type {name}")
    player.type(text)
    player.press("enter")


def test_ninety_ten_is_one_click_and_slips_never_pass_one(player, live):
    player.click("90/10 left")
    assert live.level.slip == Slip(left=0.1)
    type_number(player, "Back", "0.95")
    assert live.level.slip == Slip(left=0.05, back=0.95)


def test_shrinking_and_growing_in_one_drag_cuts_nothing_off(player, live):
    before = live.level
    player.click("tab Maze")
    track = player.control("Columns").rect
    player.drag(track.midleft, track.center, (track.right - 1, track.centery))
    assert [row[:12] for row in live.level.map.split()] == before.map.split()
    assert live.level.shape == (6, 60)
    player.press("ctrl+z")
    assert live.level == before


def test_a_large_size_is_built_in_the_background(player, live):
    player.click("tab Maze")
    type_number(player, "Rows", "30")
    type_number(player, "Columns", "1024")
    player.until(lambda: live.level.shape == (30, 1024))
    player.press("ctrl+z")
    assert live.level.shape == (30, 12)


def test_a_generated_maze_follows_its_seed_keeps_typed_words_and_is_one_undo(player, live):
    player.click("tab Level")
    player.click("Title")
    player.type("Week 3")
    player.press("enter", "g")
    player.settle()
    first = live.level
    assert (first.map, first.title, first.lesson) == (generate("braided", 6, 12, 1).map, "Week 3", "")
    player.click("another")
    player.settle()
    assert live.level.map == generate("braided", 6, 12, 2).map
    player.press("ctrl+z")
    assert live.level == first


def test_a_cart_pole_gains_an_action_and_saves_as_a_level(player):
    live = player.open("cart-pole").live
    player.press("e")
    type_number(player, "Gravity", "3.7")
    player.scene.gui.focus = "Coast"
    player.press("enter")
    assert live.run.estimates().q.shape[1] == 3
    player.press("ctrl+s")
    player.type("Mars")
    player.press("enter")
    player.settle()
    saved = open_level("mars").level
    assert (saved.gravity, saved.coast) == (3.7, True)
    player.press("ctrl+z", "ctrl+z")
    assert live.run.estimates().q.shape[1] == 2


@pytest.mark.parametrize("name", ["Rows", "type Rows"])
def test_a_number_typed_at_a_slider_goes_to_it_and_paints_nothing(player, live, name):
    before = live.level.map.split()
    player.click("tab Maze")
    for rows in (12, 21):
        player.send(pygame.MOUSEMOTION, pos=tuple(player.control(name).rect.center))
        player.press(*str(rows), "enter")
        assert live.level.shape[0] == rows and live.level.map.split()[:6] == before


def test_digits_follow_a_click_on_a_slider_until_the_mouse_is_on_the_board(player, live):
    player.click("tab Maze")
    before, track = live.level.map.split(), player.control("Rows").rect
    player.drag((track.x + 14, track.centery))
    assert live.level.shape[0] < 6
    player.press("1", "2", "enter")
    assert live.level.shape[0] == 12 and live.level.map.split()[:6] == before
    player.send(pygame.MOUSEMOTION, pos=tuple(player.cell(1, 1)))
    player.press("2")
    assert not player.scene.dialog


def test_a_resize_after_long_training_gets_its_burst_of_speed(player, live):
    live.run.advance(10 * live.run.tuning.budget)
    player.click("tab Maze")
    type_number(player, "Rows", "7")
    live.pacer.due(15, 0)
    assert live.pacer.rate > 100 * live.pacer.real_time
