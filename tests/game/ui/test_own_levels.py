import pytest

from game.files import library
from game.files.demos import collection
from game.files.levels import open_file, own_paths
from game.worlds.finite.maze.edits import new_level


@pytest.fixture
def document(player):
    """An own level, open in the editor."""
    document = player.app.go.level(library.save_as(new_level(3, 4), "First"))
    player.press("space", "e")
    return document


def answer(player, text):
    player.type(text)
    player.press("enter")
    player.settle()


def go_home(player):
    player.press("escape", "escape")
    player.settle()


def test_a_level_renamed_while_open_saves_to_its_new_file(player, document):
    player.press("up", "enter", "f2")
    answer(player, "Second")
    assert document.title == "Second" and document.unsaved
    player.press("ctrl+s")
    player.settle()
    assert [path.name for path in own_paths()] == ["second.toml"]
    assert open_file(own_paths()[0]).level.map == "...G\n#...\nS...\n"


def test_deleting_from_the_editor_goes_home_and_can_be_undone(player, document):
    player.click("tab Level")
    player.click("Delete")
    player.settle()
    assert player.app.scenes == [player.scene] and not own_paths() and not player.app.documents.all
    player.press("ctrl+z")
    player.settle()
    assert player.scene.card.title == "First"


def test_unsaved_changes_outlive_their_deleted_file(player, document):
    player.press("up", "enter")
    go_home(player)
    player.scene.gui.focus = str(document.opened.path)
    player.press("delete")
    player.settle()
    assert not own_paths() and player.scene.card.draft.opened.level == document.live.level
    player.press("enter", "e", "ctrl+s")
    assert player.scene.title == "Save the level as"


def test_the_focus_follows_a_duplicate(player, document):
    go_home(player)
    player.scene.gui.focus = str(document.opened.path)
    player.press("ctrl+d")
    player.settle()
    assert player.scene.card.title == "First copy"


@pytest.mark.parametrize("away", [("enter",), ("enter", "e"), ("d",), ("f1",), ("enter", "m")])
def test_a_deletion_can_be_undone_wherever_its_toast_shows(player, document, away, monkeypatch):
    monkeypatch.setattr("game.ui.shell.TOAST_SECONDS", 1e6)
    go_home(player)
    player.scene.gui.focus = str(document.opened.path)
    player.press("delete")
    player.settle()
    player.press(*away)
    if player.app.toast:
        player.press("ctrl+z")
        player.settle()
    assert bool(own_paths()) == (away != ("enter", "e"))  # the editor clears the toast


def test_an_edit_after_a_deletion_takes_the_undo_key_back(player, document, monkeypatch):
    monkeypatch.setattr("game.ui.shell.TOAST_SECONDS", 1e6)
    player.app.filing.own.delete(library.save_as(new_level(2, 2), "Other").path, "Other")
    player.settle()
    player.press("up", "enter")
    assert document.unsaved and not player.app.toast
    player.press("ctrl+z")
    player.settle()
    assert not document.unsaved and len(own_paths()) == 1


def test_a_deleted_demo_comes_back_from_the_home_screen(player, monkeypatch):
    monkeypatch.setattr("game.ui.shell.TOAST_SECONDS", 1e6)
    path = collection.keep_copy(collection.bundled_path("maze-race"), "Mine")
    player.press("d")
    player.app.filing.demos.delete(path)
    player.settle()
    player.press("escape", "ctrl+z")
    player.settle()
    assert collection.own_paths() == [path]


def test_a_toast_that_names_a_key_of_its_screen_does_not_follow(player, document):
    player.app.say("R starts afresh.", here=True)
    player.press("escape")
    assert not player.app.toast


def test_the_folder_is_shown_and_opened_by_keyboard_and_by_mouse(player, home, opened_folders):
    player.click("Your files")
    assert str(home.resolve()) in player.scene.text
    player.press("enter", "f10")
    player.click("Your files…")
    player.click("Open the folder")
    player.settle()
    assert opened_folders == [home.resolve()] * 2
