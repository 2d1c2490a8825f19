import pygame
import pytest

from game.cli import main
from game.cli import play as play_command
from game.files.levels import read_file
from game.files.preferences import load_preferences
from game.ui.dialogs.map_key import MapKey


def ready(player):
    player.settle()
    player.until(lambda: not player.scene.busy)


def drop(player, tmp_path, text):
    (tmp_path / "grid.csv").write_text(text)
    player.drop(tmp_path / "grid.csv")
    ready(player)


def test_even_a_sure_map_shows_its_key_first(player, tmp_path):
    drop(player, tmp_path, "SFF\nFHG")
    assert player.scene.drawing.key.meanings == {"S": "start", "F": "floor", "H": "pit", "G": "goal"}
    assert not player.app.documents.all
    player.press("enter")
    player.settle()
    assert (player.live.level.map, player.live.level.step_reward) == ("S..\n.HG\n", 0)


def test_a_click_changes_a_meaning(player, tmp_path):
    drop(player, tmp_path, "0,0,5\n0,#,-1\nS,0,0\n")
    assert player.scene.drawing.key.unsure == ("0",)
    player.click("pit 2")
    player.click("Open")
    player.until(lambda: player.app.documents.all)
    assert player.live.level.map == "..A\n.HB\nS..\n"


def test_a_corrected_key_is_remembered_unless_a_legend_is_given(player, tmp_path):
    drop(player, tmp_path, "0,0,1\n0,3,2\n0,0,0")
    for name in ("goal 1", "wall 2", "pit 3", "Open"):
        player.click(name)
        ready(player) if name != "Open" else player.settle()
    player.app.preferences, problem = load_preferences()  # as the next start does
    drop(player, tmp_path, "0,0,1\n0,3,2\n0,0,0")
    assert not problem and player.scene.outcome[0].map == "S.G\n.#H\n...\n"
    player.app.filing.show_key(read_file(tmp_path / "grid.csv", legend="1=wall"), print)
    assert player.scene.drawing.key.meanings["1"] == "wall"


def test_the_keyboard_alone_makes_an_exit_of_a_pasted_symbol(player):
    pygame.scrap.put_text("S.q\n.#G")
    player.press("ctrl+v")
    ready(player)
    while player.scene.gui.focus != "exit 2":
        player.press("shift+tab")
    player.press("enter")
    player.type("-5")
    player.press("enter")
    ready(player)
    while player.scene.gui.focus != "Open":
        player.press("tab")
    player.press("enter")
    player.settle()
    assert player.live.level.cells["A"].reward == -5 and player.app.documents.all[0].unsaved


def test_a_key_that_leaves_no_floor_cannot_be_opened(player, tmp_path):
    drop(player, tmp_path, "..\n.#")
    player.click("wall 0")
    ready(player)
    player.press("enter")
    assert "too little connected floor" in player.scene.outcome and not player.app.documents.all


def test_numbers_that_may_be_labels_can_be_kept(player, tmp_path):
    drop(player, tmp_path, "1,2,3\n_,_,_\n_,S,_")
    assert player.scene.drawing.grid.codes.shape == (2, 3)
    player.click("They are cells: keep them")
    ready(player)
    player.click("Open")
    player.settle()
    assert player.live.level.map == "ABC\n...\n.S.\n"


@pytest.mark.parametrize("text", ["S.q\n..G", "S.H\n..G"])
def test_a_map_named_on_the_command_line_shows_its_key_and_keeps_its_flags(
    player, tmp_path, monkeypatch, text
):
    monkeypatch.setattr("game.ui.app.App", lambda: player.app)
    monkeypatch.setattr(play_command, "play", lambda app: None)
    (tmp_path / "map.txt").write_text(text)
    assert main([str(tmp_path / "map.txt"), "--gamma", "0.5"]) == 0
    assert isinstance(player.scene, MapKey)
    player.click("wall 2")
    ready(player)
    player.press("enter")
    player.settle()
    assert (player.live.level.map, player.live.level.agent.gamma) == ("S.#\n..G\n", 0.5)
