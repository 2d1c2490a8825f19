import multiprocessing
from contextlib import suppress
from functools import partial

import av
import numpy as np
import pytest
from msgspec.structs import replace

from agents.support.errors import InputError
from game.files.demos.collection import bundled_path, keep_copy, last_match, own_paths
from game.files.demos.reader import Demo
from game.files.levels import built_in
from game.files.records import record_of
from game.play.matches.modes import Entrant, arrange
from game.play.training.run import Run
from game.ui.screens.demo_player import DemoPlayer
from game.ui.screens.versus import Versus
from game.worlds.catalogue import level_from, world_of
from tests.demo_samples import CORRIDOR, demo_of, moves_in, right, stepped
from tests.racing import KEYS, quiet
from tests.real_window import RealGame, needs_x, virtual_screen, wait_for


def walk(folder):
    return demo_of(folder, [stepped(right(column, "human"), column + 1) for column in range(3)])


def at_rest(player):
    player.until(lambda: not player.scene.busy)
    return player.scene.playback.snapshot()


def paused_on(player, path):
    player.drop(path)
    player.scene.playback.paused = True
    player.scene.playback.seek(0)
    return at_rest(player)


def test_f9_follows_steps_overlays_edits_and_levels(player):
    live = player.open("two-ways-round").live
    player.press("f9")
    made = []
    for key in (".", "up", "."):
        player.press(key)
        made.append(live.run.last[0])
    player.press("q")
    player.drag(player.cell(0, 1))
    player.press("escape")
    player.open("cliff")
    player.press("f9")
    player.settle()
    demo = Demo(own_paths()[0])
    shown = [snapshot for _, snapshot in demo.moments()]
    assert moves_in(demo) == made and made[1].actor == "human"
    assert any("q" in snapshot.overlays and snapshot.level == live.level for snapshot in shown)
    assert (shown[0].level.map[1], live.level.map[1], shown[-1].level) == (".", "#", player.live.level)


def test_a_recording_is_listed_only_once_it_has_stopped(player):
    player.open("cliff")
    player.press("f9")
    player.until(own_paths)
    for key, count in (("d", 3), ("f9", 4)):
        player.press(key)
        player.settle()
        assert len(player.scene.entries) == count


def test_quitting_finishes_a_recording(player):
    live = player.open("cart-pole").live
    player.press("f9", ".", ".")
    assert player.app.shut_down() == []
    demo = Demo(own_paths()[0])
    assert not demo.cut
    assert demo.at(demo.duration).snapshot.panes[0].actors[0].pose == live.run.actor().pose


def test_the_player_steps_scrubs_and_toggles_overlays(player, tmp_path):
    paused_on(player, walk(tmp_path))
    poses = []
    for key in "..,,,":
        player.press(key)
        poses.append(at_rest(player).panes[0].actors[0].pose[1])
    assert poses == [2, 3, 2, 1, 1]
    line = player.control("timeline").rect
    player.drag(line.midleft + np.array([9, 0]), line.center)
    player.press("v")
    assert (at_rest(player).counters.steps, at_rest(player).overlays) == (2, ("values",))
    player.press("+", "+", "+", "+", "space")
    assert at_rest(player).counters.steps == 3 and player.scene.playback.paused


def test_a_cut_off_demo_says_so_and_a_damaged_one_gives_a_message(player, tmp_path):
    path = walk(tmp_path)
    path.write_bytes(path.read_bytes()[:-3])
    player.drop(path)
    assert "cut off" in player.scene.subtitle
    outside = stepped(replace(right(0), next_state=(5, 5)), 2)
    player.drop(demo_of(tmp_path, [stepped(right(0), 1), outside], 0.2))
    player.until(lambda: player.scene.dialog)
    assert "is damaged" in player.scene.text
    assert not any(isinstance(scene, DemoPlayer) for scene in player.app.scenes)


def test_demos_are_listed_renamed_deleted_and_brought_back(player, tmp_path):
    keep_copy(walk(tmp_path), "walk")
    player.click("tab Demos")
    player.settle()
    listed = [(entry.name, entry.result, entry.duration) for entry in player.scene.entries]
    assert listed[0] == ("walk", "0 episodes", 3)
    assert [name for name, *_ in listed[1:]] == ["maze-learning", "maze-race", "cart-pole-learning"]
    player.press("f2")
    player.scene.field.text = "My run"
    for key, names in (("enter", ["my-run"]), ("delete", []), ("ctrl+z", ["my-run"])):
        player.press(key)
        player.settle()
        assert [path.stem for path in own_paths()] == names
    player.press("enter")
    player.settle()
    assert player.scene.subtitle.startswith("my-run")


def test_a_ghost_race_is_kept_as_the_last_match_until_another_is_played(player, tmp_path):
    paused_on(player, walk(tmp_path))
    player.click("Race this run as a ghost")
    player.until(lambda: isinstance(player.scene, Versus))
    player.scene.match.update(2)
    player.press("up", "right", "right", "right")
    player.until(lambda: player.scene.match.phase == "over")
    player.press("ctrl+s", "enter")
    player.settle()
    player.press("enter")  # a rematch in which nobody moves
    player.until(lambda: player.scene.match.phase == "countdown")
    player.press("escape")
    player.settle()
    for demo in (Demo(last_match()), Demo(own_paths()[0])):
        assert [move.action for move in moves_in(demo) if move.actor == "human"] == [0, 1, 1, 1]
        assert (demo.outline(demo.duration).scoreboard.wins, demo.cut) == ((0, 1), False)


def test_the_agent_learns_from_a_demo_in_the_game(player, tmp_path):
    keep_copy(walk(tmp_path), "walk")
    live = player.open(CORRIDOR).live
    player.scene.menus.files()
    player.click("option 5")
    player.settle()
    player.press("enter")
    player.until(lambda: not player.scene.dialog)
    assert live.run.estimates().greedy()[:3].tolist() == [[False, True, False, False]] * 3


def test_the_game_exports_a_chosen_range_and_a_cancelled_export_leaves_nothing(player, home):
    paused_on(player, bundled_path("maze-race"))
    player.press("ctrl+e", "enter")
    wait_for(lambda: list(home.glob("exports/*")))
    player.press("escape")
    wait_for(lambda: not list(home.glob("exports/*")) and not multiprocessing.active_children())
    player.press("ctrl+e")
    for name in ("Format", "Size", "Size", "Size"):
        player.click(name)
    player.drag(player.control("To").rect.midleft + np.array([1, 0]))
    player.click("Export")
    player.until(lambda: not player.scene.dialog)
    with av.open(str(home / "exports" / "maze-race.gif")) as video:
        assert [(frame.width, frame.height) for frame in video.decode(video=0)] == [(640, 360)] * 14


@needs_x
def test_a_race_played_in_the_real_window_replays_to_the_same_moves_and_score(tmp_path, player):
    (level := tmp_path / "corridor.toml").write_text('map = "S..G"\nslip = {}\nstep_reward = -1')

    def on_screen(words):
        """The recording is written as it goes, so it also tells how far the race has come."""
        with suppress(InputError, IndexError):
            demo = Demo(own_paths()[0])
            board = demo.outline(demo.duration).scoreboard
            return (
                board
                if board and words in f"{board.title} [{board.banner}] {len(board.winners)} played"
                else None
            )

    with virtual_screen() as screen, RealGame(screen, level) as game:
        game.press("space", "F9", "m")
        for rounds in (1, 2, 3):
            game.press("Return")
            wait_for(partial(on_screen, f"round {rounds} of 3 []"))
            game.press("Up", "Right", "Right", "Right")
            board = wait_for(partial(on_screen, f"{rounds} played"))
            if board.final:
                break
        game.press("F9")
        game.quit()
    # By hand: a bump and two steps cost 1 each, and the goal pays 1.
    record = record_of(level_from({"map": "S..G", "slip": {}, "step_reward": -1}), "Race")
    assert (record.best_round, record.results) == (-2, {"Rookie": (board.wins[0] > board.wins[1], 1)})
    replayed = [paused_on(player, own_paths()[0])]
    while player.scene.playback.still.until < np.inf and len(replayed) < 500:
        player.scene.playback.seek(player.scene.playback.still.until)
        replayed.append(at_rest(player))
    moves = [move for snapshot in replayed for move in snapshot.moves]
    yours = [(move.state[1], move.action, move.reward) for move in moves if move.actor == "human"]
    assert yours == [(0, 0, -1), (0, 1, -1), (1, 1, -1), (2, 1, 1)] * rounds
    assert (replayed[-1].scoreboard.wins, replayed[-1].panes[0].actors[-1].score) == (board.wins, -2)
    assert moves_in(Demo(last_match())) == moves


@pytest.mark.parametrize("name", ["two-ways-round", "cart-pole", "ball", "helicopter"])
def test_every_kind_of_match_replays_whole(tmp_path, name):
    for mode in world_of(built_in(name).level).matches()[: 3 if name == "two-ways-round" else 1 : 2]:
        match = arrange(mode, Entrant("New", Run(mode.level or CORRIDOR).checkpoint()), 0, quiet)(0)
        match.next_round()
        shown = []
        while match.phase in ("countdown", "playing"):
            before = match.moves.count
            match.steer(*KEYS[len(shown) // 3 % 4])
            match.update(0.5)
            shown.append(match.for_the_record(match.snapshot((), before)))
        demo = Demo(demo_of(tmp_path, shown))
        assert moves_in(demo) == [move for snapshot in shown for move in snapshot.moves] != []
        assert demo.at(demo.duration).snapshot.scoreboard == shown[-1].scoreboard
