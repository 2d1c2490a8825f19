"""Drives the real program in a real window, under Xvfb with xdotool."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

MAIN = Path(__file__).parents[1] / "main.py"
# CI installs them, and must fail rather than skip if it has not.
needs_x = pytest.mark.skipif(
    not (os.environ.get("CI") or all(map(shutil.which, ("Xvfb", "xdotool", "setxkbmap")))),
    reason="needs Xvfb, xdotool and setxkbmap",
)
_ROWS = {10: "1234567890-=", 24: "qwertyuiop[]", 38: "asdfghjkl;'`", 51: "\\zxcvbnm,./"}
_KEY_CODES = {"ctrl": 37, "shift": 50, "altgr": 108, "enter": 36, "space": 65} | {
    cap: code for first, row in _ROWS.items() for code, cap in enumerate(row, first)
}


def key_codes(strokes):
    """For xdotool. Keys are named by their caps on a US keyboard, whatever the layout."""
    return [
        "+".join(str(_KEY_CODES.get(key, key)) for key in stroke.split("+")) for stroke in strokes.split()
    ]


def set_layout(environment, layout):
    name, _, variant = layout.partition(" ")
    subprocess.run(["setxkbmap", "-layout", name, "-variant", variant], env=environment, check=True)


@contextmanager
def virtual_screen(size=(1280, 720)):
    """Yields the environment for programs that should show on it."""
    command = [
        "Xvfb",
        "-displayfd",
        "1",
        "-screen",
        "0",
        f"{size[0]}x{size[1]}x24",
        "-nolisten",
        "tcp",
        "-noreset",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield os.environ | {"DISPLAY": f":{server.stdout.readline().strip()}", "SDL_VIDEODRIVER": "x11"}
        finally:
            server.terminate()


def wait_for(found, seconds=120):
    end = time.monotonic() + seconds
    while not (result := found()):
        assert time.monotonic() < end, "gave up waiting"
        time.sleep(0.05)
    return result


class RealGame:
    """What it has done is read from the files that it writes under QARCADE_HOME."""

    def __init__(self, environment, *arguments):
        self.environment = environment
        self.home = Path(environment["QARCADE_HOME"])
        self.process = subprocess.Popen([sys.executable, MAIN, *map(str, arguments)], env=environment)

    def __enter__(self):
        search = ("search", "--onlyvisible", "--class", "qarcade")
        self.window = wait_for(lambda: self.process.poll() is not None or self.xdotool(*search))
        assert self.process.poll() is None, "the game did not start"
        self.xdotool("windowfocus", "--sync", self.window)
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def xdotool(self, *words):
        command = ["xdotool", *map(str, words)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True).stdout.strip()

    def press(self, *keys):
        self.xdotool("key", "--delay", "40", *keys)

    def strike(self, strokes):
        """Press keys by their places on the keyboard."""
        self.press(*key_codes(strokes))

    def type(self, text):
        self.xdotool("type", "--delay", "20", text)

    def file(self, pattern):
        """Waits for it."""
        return wait_for(lambda: sorted(self.home.glob(pattern)))[-1]

    def screenshot(self):
        """The game's own. Keys are handled in order, so this also waits for all earlier ones."""
        earlier = set(self.home.glob("exports/*.png"))
        self.press("F12")
        return wait_for(lambda: set(self.home.glob("exports/*.png")) - earlier).pop()

    def quit(self):
        self.press("ctrl+q")
        assert self.process.wait(60) == 0
