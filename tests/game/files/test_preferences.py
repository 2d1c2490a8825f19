import pytest

from game.files.preferences import Preferences, load_preferences, save_preferences

FORMAT_1 = 'format = 1\ntheme = "light"\nui_scale = 1.25\nsound = false\n'
CHOSEN = Preferences(theme="light", ui_scale=1.25, sound=False)


def write(home, data):
    (home / "settings").mkdir(parents=True)
    (home / "settings" / "settings.toml").write_bytes(data)


def test_settings_survive_a_restart():
    assert load_preferences() == (Preferences(), None)
    save_preferences(theme="light", ui_scale=1.25, sound=False)
    assert load_preferences() == (CHOSEN, None)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_format_1_opens_however_an_editor_saved_it(home, encoding):
    write(home, FORMAT_1.replace("\n", "\r\n").encode(encoding))
    assert load_preferences() == (CHOSEN, None)


@pytest.mark.parametrize(
    "data",
    [b"theme = ", b"ui_scale = 40", b"format = 2", b"\0\xff\0", pytest.param(b"a=" + b"9" * 5000, id="long")],
)
def test_a_damaged_file_is_named_and_never_overwritten(home, data):
    write(home, data)
    preferences, problem = load_preferences()
    assert preferences == Preferences()
    assert "settings.toml" in problem
    save_preferences(theme="light", ui_scale=1.25, sound=False)
    assert [path.read_bytes() for path in home.glob("trash/*")] == [data]


def test_a_change_keeps_what_another_copy_changed(player):
    save_preferences(theme="light", ui_scale=1.25)
    player.app.prefer(sound=False)
    assert load_preferences() == (CHOSEN, None)
