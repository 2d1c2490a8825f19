"""Chess and the traffic lights, played through the window's events."""

import pytest

from game.files.demos.collection import own_paths
from game.files.levels import built_in
from game.play.matches.chess import Defence, Stage
from game.play.matches.modes import Terms, arrange
from game.play.training.run import Run
from game.worlds.finite.chess.board import SQUARE_NAMES
from game.worlds.finite.chess.pose import Game
from game.worlds.finite.traffic.junction import MAIN, SIDE
from tests.on_screen import texts, written
from tests.racing import offered, quiet


def chess_at(player, start):
    return player.open(built_in("chess").level.replace(start=start)).live


def square(player, name):
    player.app.draw()
    return player.scene.view.squares.centre(SQUARE_NAMES.index(name))


def last_move(live):
    return Game.from_pose(live.run.driver.pose).notation[0]


def test_a_piece_moves_by_dragging_or_by_two_clicks(player):
    live = chess_at(player, "Kg6 Ra1 kg8")
    player.drag(square(player, "a1"), square(player, "a4"), square(player, "b4"))
    assert live.run.steps == 0  # no such move
    player.drag(square(player, "a8"))
    assert last_move(live) == "Ra8#" and live.run.last[0].actor == "human"
    player.until(lambda: "White to move" in texts(player))
    player.drag(square(player, "g6"), square(player, "g5"), square(player, "f6"))
    assert last_move(live) == "Kf6"


def test_a_square_that_both_pieces_reach_has_two_values_and_asks_which(player):
    live = chess_at(player, "Kg6 Rf1 kh8")
    tags = [text for text in texts(player) if text[:2] in ("K ", "R ")]
    assert len(tags) == len(live.run.world.feasible_actions(live.run.world.starts[0])) == 20
    player.press("up", "left", "enter")
    assert live.run.steps == 0 and "Pick the king or the rook first" in texts(player)
    player.press(*["down"] * 5, "enter", *["up"] * 5, "enter")
    assert last_move(live) == "Rf6"


def test_the_editor_sets_the_start_and_the_defence(player):
    live = chess_at(player, "Kg6 Ra1 kg8")
    player.press("e")
    player.drag(square(player, "g8"), square(player, "e5"), square(player, "c3"))
    player.drag(square(player, "c3"), square(player, "e5"), square(player, "a3"))  # into check
    assert live.level.start == "Kg6 Ra1 kc3"
    player.click("Start anywhere")
    player.click("Defence")
    assert (live.level.start, live.level.defence) == ("", "random")


def test_whites_move_is_listed_before_blacks_reply(player):
    level = built_in("chess").level
    match = Defence(level, 0, "Rookie", [Stage("", Run(level).estimates())] * 4, 12)
    player.app.go.match(match, Terms(lambda seed: match), list)
    while not match.waiting:
        match.update(0.5)
    match.choose(min(Game.from_pose(match.snapshot().panes[0].actors[0].pose).replies()))
    places = dict(written(player))
    move, reply = Game.from_pose(match.rival.pose).notation
    assert places[move].right < places[reply].left


@pytest.mark.parametrize("by", ["keys", "mouse"])
def test_the_lights_are_switched_in_a_match(player, by):
    offer = offered(built_in("traffic-lights").level, "Rush hour")
    make = arrange(offer, "rookie", 0, quiet)
    player.app.go.match(match := make(0), Terms(make), list)
    match.update(5)
    for road, key, name in ((SIDE, "up", "green side"), (MAIN, "right", "green main")):
        place = player.control(name).rect
        player.press(key) if by == "keys" else player.drag((place.left + 9, place.bottom - 9))
        assert road in [move.action for move in match.you.moves[-2:]] and match.you.pose[0] % 2 == road


def test_the_mean_wait_follows_the_policy_and_the_arrivals(player):
    live = player.open("traffic-lights").live
    live.run.advance(1_000_000)
    player.until(lambda: {"7.9 s", "14.3 s"} <= set(texts(player)))
    live.edit(live.level.with_setting("main_arrivals", 0.4), "arrivals")
    player.until(lambda: "11.5 s" in texts(player))


def test_chess_is_built_in_the_background_and_opens_once(player):
    opened = []
    for _ in range(2):
        player.app.go.level_soon(built_in("chess"), opened.append)
    assert not opened
    player.settle()
    assert opened == [*player.app.documents.all] * 2 and player.scene.document is opened[0]


@pytest.mark.parametrize("name", ["chess", "traffic-lights"])
def test_a_demo_keeps_what_the_state_leaves_out(player, name):
    live = player.open(name).live
    player.press("f9", ".", ".")
    pose = live.run.driver.pose
    player.press("f9")
    player.until(own_paths)
    player.settle()
    player.drop(own_paths()[0])
    playback = player.scene.playback
    player.until(lambda: (shown := playback.snapshot()) and shown.panes[0].actors[0].pose == pose, 20)
    assert len(pose) > 1
