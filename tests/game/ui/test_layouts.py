"""Real key codes under real keyboard layouts. Keys are named by their caps on a US keyboard."""

import json
import subprocess
import sys

import pytest

from game.files.levels import open_file
from tests.real_window import MAIN, RealGame, key_codes, needs_x, set_layout, virtual_screen, wait_for

pytestmark = needs_x


@pytest.mark.parametrize(
    ("layout", "title_keys", "title", "quit_key"),
    [
        ("ru", "shift+k f , b h b y n", "Лабиринт", "q"),
        ("fr", "shift+q l l 2 e space shift+2", "Allée 2", "a"),
    ],
    ids=["ru", "fr"],
)
def test_a_maze_is_built_named_and_saved(layout, title_keys, title, quit_key):
    with virtual_screen() as screen:
        set_layout(screen, layout)
        with RealGame(screen) as game:
            game.screenshot()
            game.strike("ctrl+n 5 Right t Right t 4 Right enter ctrl+s")
            game.screenshot()
            game.strike(f"{title_keys} enter")
            path = game.file("levels/*.toml")
            wait_for(lambda: path.stat().st_size)
            game.strike(f"ctrl+{quit_key}")
            assert game.process.wait(60) == 0
    saved = open_file(path).level
    assert (saved.title, saved.map.split()[-1]) == (title, "SHHG........")


LETTERS = " ".join("qwertyuiopasdfghjklzxcvbnm")
# Each layout's strokes, and what is printed on those keys.
CAPS = {
    "us": ("shift+/ shift+= - , . [ ] 1 ctrl+shift+s", "? + - , . [ ] 1 ctrl+shift+s"),
    "ru": (f"{LETTERS} , . [ ] - = shift+7 ctrl+s ctrl+q", f"{LETTERS} , . [ ] - = ? ctrl+s ctrl+q"),
    "gr": (f"{LETTERS} , . [ ] - = shift+/ ctrl+s ctrl+q", f"{LETTERS} , . [ ] - = ? ctrl+s ctrl+q"),
    "fr": (
        "q w a z ; ctrl+w 1 7 0 shift+6 6 m shift+m shift+, shift+= altgr+5 altgr+-",
        "a z q w m ctrl+z 1 7 0 6 - , ? . + [ ]",
    ),
    "de": ("y z ctrl+y ] / shift+- , . altgr+8 altgr+9 altgr+q", "z y ctrl+z + - ? , . [ ] alt+q"),
    "ch": ("y shift+1 / shift+- altgr+[ altgr+]", "z + - ? [ ]"),
    "us dvorak": ("; x w e shift+[ ' - = ctrl+; ctrl+q ctrl+z", "s q , . ? - [ ] ctrl+s ctrl+' ctrl+;"),
}
LISTENER = """
import json, sys, pygame
from game.ui.window import Window
window, chords = Window(), []
print("ready", flush=True)
while True:
    event = pygame.event.wait()
    if event.type == pygame.KEYDOWN and event.key == pygame.K_SPACE:
        print(json.dumps(chords), flush=True)
        chords = []
    elif event.type == pygame.KEYDOWN and event.scancode < pygame.KSCAN_CAPSLOCK:
        chords.append(window.key_down(event).chord)
"""


def test_keys_mean_what_is_printed_on_them_as_the_layout_is_switched():
    def xdotool(*words):
        subprocess.run(["xdotool", *words], env=screen, check=True, timeout=60)

    def chords_of(strokes):
        xdotool("key", "--delay", "2", *key_codes(f"{strokes} space"))
        return " ".join(json.loads(listener.stdout.readline()))

    with virtual_screen() as screen:
        command, quiet = [sys.executable, "-c", LISTENER], screen | {"PYGAME_HIDE_SUPPORT_PROMPT": "1"}
        with subprocess.Popen(command, cwd=MAIN.parent, env=quiet, stdout=subprocess.PIPE) as listener:
            try:
                assert listener.stdout.readline() == b"ready\n"
                xdotool("search", "--sync", "--onlyvisible", "--class", "qarcade", "windowfocus", "--sync")
                chords_of("")
                for layout, (strokes, printed) in CAPS.items():
                    set_layout(screen, layout)
                    chords_of("")
                    assert chords_of(strokes) == printed, layout
            finally:
                listener.kill()
