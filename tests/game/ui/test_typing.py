"""Input methods, layouts and the clipboard, through the events that SDL sends for them."""

import pygame
import pytest

from game.ui import clipboard
from game.ui.dialogs.basic import Ask
from game.ui.dialogs.browser import Browser
from game.ui.screens.editor.tool import KINDS
from game.ui.theme import BODY
from game.ui.window import _room, window_sizes


def strike(player, cap, scancode, mod=0):
    for kind in (pygame.KEYDOWN, pygame.KEYUP):
        player.send(kind, key=ord(cap), scancode=scancode, mod=mod, unicode="")


def ask(player, text=""):
    answers = []
    player.app.open(Ask(player.app, "Title", text, answers.append))
    player.frames(2)
    return answers


def test_an_input_method_gets_the_keys_only_while_a_text_field_is_open(player, monkeypatch):
    calls = []
    monkeypatch.setattr("pygame.key.start_text_input", lambda: calls.append("start"))
    monkeypatch.setattr("pygame.key.stop_text_input", lambda: calls.append("stop"))
    monkeypatch.setattr("pygame.key.set_text_input_rect", lambda rect: calls.append(pygame.Rect(rect)))
    player.press("down")
    assert calls == []
    ask(player)
    assert calls[0] == "start" and player.control("text").rect.contains(calls[1])
    player.press("escape")
    assert calls[2:] == ["stop"]


def test_an_input_method_composes_in_the_field_and_keeps_enter_and_escape(player):
    answers = ask(player, "Old")
    player.send(pygame.TEXTEDITING, text="めいろ", start=3, length=0)
    player.frames()
    composing_to = player.scene.gui.caret.x
    player.press("escape", "backspace", "enter")
    player.send(pygame.TEXTINPUT, text="迷路")
    player.frames()
    assert composing_to == pytest.approx(
        player.control("text").rect.x + 11 + player.scene.gui.canvas.measure("めいろ", BODY + 1), abs=1
    )
    player.press("enter")
    assert answers == ["迷路"]


def test_text_with_no_key_before_it_reaches_a_field_that_a_key_opened(player):
    player.open("cliff")
    player.press("ctrl+shift+s")
    player.send(pygame.TEXTINPUT, text="미로")
    player.frames()
    assert player.scene.field.text == "미로"


def test_keys_in_the_same_frame_as_the_one_that_opens_a_field_are_typed(player):
    player.open("cliff")
    player.scene.gui.focus = next(c.name for c in player.scene.gui.controls if c.name.startswith("type "))[5:]
    for cap, scancode in (("0", 39), (".", 55), ("2", 31), ("5", 34)):
        strike(player, cap, scancode)
    player.frames(2)
    assert player.scene.field.text == "0.25"


def test_a_cyrillic_letter_is_a_shortcut_and_jumps_to_a_file(player, tmp_path):
    for name in ("a.toml", "b.toml", "ящик.toml"):
        (tmp_path / "maps").mkdir(exist_ok=True)
        (tmp_path / "maps" / name).touch()
    player.app.open(Browser(player.app, tmp_path / "maps", print))
    strike(player, "я", pygame.KSCAN_Z)
    player.frames()
    assert player.scene.gui.focus == "entry 2"
    strike(player, "й", pygame.KSCAN_Q, pygame.KMOD_LCTRL)
    player.frames()
    assert not player.app.running


def test_the_french_key_with_minus_and_six_is_slower_in_watch_and_a_brush_in_the_editor(player, monkeypatch):
    monkeypatch.setattr("game.ui.keyboard._place_of", lambda cap: {",": "m", "!": "/"}.get(cap, ""))
    pacer = player.open("cliff").live.pacer
    player.press("+", "+")
    before = pacer.chosen
    strike(player, "6", pygame.KSCAN_6)
    player.press("e")
    slower = pacer.chosen
    strike(player, "6", pygame.KSCAN_6)
    player.frames()
    assert before > slower == pacer.chosen
    assert player.scene.editor.tool.kind == KINDS[5]


@pytest.mark.parametrize("keys", [["ctrl+c"], ["ctrl+v"], ["ctrl+shift+s", "ctrl+v"]], ids=" ".join)
def test_a_busy_clipboard_is_a_toast(player, monkeypatch, keys):
    def busy(*_):
        raise pygame.error("Couldn't open clipboard")

    player.open("cliff")
    player.press(*keys[:-1])
    scene, said = player.scene, []
    monkeypatch.setattr("pygame.scrap.get_text", busy)
    monkeypatch.setattr("pygame.scrap.put_text", busy)
    monkeypatch.setattr(player.app, "say", said.append)
    player.press(keys[-1])
    player.settle()
    assert player.scene is scene
    assert said == ["The clipboard is busy in another program. Try again."]


@pytest.mark.parametrize(
    "room", [(960, 444), (1097, 521), (1280, 624), (1366, 672), (1920, 984), (3840, 2160)]
)
def test_the_window_fits_a_scaled_screen(room):
    size, smallest = window_sizes(room)
    assert all(least <= side <= most for least, side, most in zip(smallest, size, room, strict=True))
    assert size[1] >= 0.79 * room[1]


@pytest.mark.parametrize("scaling", [1, 1.25, 1.5, 2])
def test_on_windows_the_screen_is_measured_in_points(player, monkeypatch, scaling):
    class Scaled:
        def __init__(self, size, hidden):
            self.size, self.destroy = size, lambda: None
            self.get_surface = lambda: pygame.Surface([side * scaling for side in size])

    monkeypatch.setattr("pygame.display.get_driver", lambda: "windows")
    monkeypatch.setattr("pygame.display.get_desktop_sizes", lambda: [(1920, 1080)])
    monkeypatch.setattr("pygame.Window", Scaled)
    assert _room() == (1920 / scaling, 1080 / scaling - 96)


def test_a_clipboard_that_has_text_but_gives_none_is_busy(player, monkeypatch):
    monkeypatch.setattr("pygame.scrap.get_text", lambda: "")
    assert clipboard.paste() == ""
    monkeypatch.setattr(clipboard, "_windows_has_text", lambda: True)
    with pytest.raises(clipboard.ClipboardBusy):
        clipboard.paste()
