import pytest

from agents.support.errors import InputError
from game.files import library
from game.files.levels import built_in, open_level, own_name, own_paths, save_level
from game.files.storage import trash_copy
from game.worlds.finite.maze.edits import new_level

LEVEL = new_level(2, 3)


def test_saving_as_never_replaces_a_file_or_leaves_the_folder(home):
    paths = [library.save_as(LEVEL, title).path for title in ("My maze", "my MAZE", "../../up", "")]
    assert [path.stem for path in paths] == ["my-maze", "my-maze-2", "up", "untitled"]
    assert {path.parent for path in paths} == {home / "levels"}
    assert open_level("my-maze").level == LEVEL.replace(title="My maze")


def test_own_levels_named_like_built_in_ones_stay_reachable(home):
    saved = library.save_as(LEVEL, "Cliff")
    assert open_level(saved.name) == saved
    save_level(copied := home / "levels" / "windy.toml", LEVEL)
    assert open_level(own_name(copied)).level == LEVEL
    assert open_level("windy") == built_in("windy")


def test_saving_a_built_in_level_makes_an_own_one():
    saved = library.save(built_in("cliff"))
    assert library.save(saved).path == saved.path
    assert own_paths() == [saved.path]


def test_renaming_and_duplicating():
    renamed = library.rename(library.save_as(LEVEL, "Old").path, "New")
    assert library.rename(renamed.path, "NEW").path == renamed.path
    library.duplicate(renamed)
    assert {path.stem: open_level(path.stem).title for path in own_paths()} == {
        "new": "NEW",
        "new-copy": "New copy",
    }


def test_a_deleted_level_comes_back_beside_one_that_took_its_name():
    trashed = library.delete(library.save_as(LEVEL, "Maze").path)
    assert (own_paths(), library.deleted()) == ([], [trashed])
    library.save_as(new_level(4, 4), "Maze")
    assert open_level(library.restore(trashed).stem).level.map == LEVEL.map
    assert open_level("maze").level.shape == (4, 4)


def test_a_failed_save_or_restore_leaves_nothing_behind(home):
    with pytest.raises(InputError, match="title"):
        library.save_as(LEVEL, "x" * 201)
    with pytest.raises(InputError, match="cannot be restored"):
        library.restore(home / "trash" / "gone.toml")
    assert own_paths() == []


def test_what_is_no_level_stays_in_the_trash_when_it_is_opened():
    trashed = trash_copy("crumbs", ".json", b'{"format":2}')
    with pytest.raises(InputError, match=r"crumbs\.json"):
        library.restore(trashed)
    assert trashed.exists() and own_paths() == []
