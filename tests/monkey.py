"""Sends seeded random keys, clicks, drags, resizes and dropped files to the game."""

import random
import shutil
from collections import Counter
from importlib.resources import files
from pathlib import Path
from unittest.mock import patch

import pygame

from game.files.levels import built_in, built_in_names, save_level
from game.files.saved_agents import save_agent
from game.play.training.run import Run
from game.ui.dialogs import browser
from game.ui.keys import Key
from game.ui.library.career import campaign_puzzle
from game.worlds.finite.maze.generators import generate

_SPARED = (Key.QUIT, Key.FULL_SCREEN, Key.SCREENSHOT)
_CHORDS = [chord for key in Key if key not in _SPARED for chord in key.chords]
_COMMON = ["o", "pagedown", "pageup"]
_COMMON += ["enter", "enter", "escape", "tab", "tab", "left", "right", "up", "down", "e", "m", "d", "w"]
_TEXTS = ["0", "1", "-3", "0.5", "17", "1e9", "nan", "é ü 漢", "../..", "=1+1", "con", "S..G", " ", "a" * 300]
_PUZZLES = ["in-the-fog", "its-turn", "signposts", "spare-the-vase", "the-bridge", "old-habit", "stuck"]
_SIZES = [(1024, 600), (1280, 720), (1100, 900), (1920, 700), (300, 200)]


def _ring(states):
    return (f"s{at},{step},s{(at + step) % states},1,{at % 3}\n" for at in range(states) for step in (1, 7))


def _droppable(folder):
    folder.mkdir(parents=True, exist_ok=True)
    texts = {
        "lake.txt": "SFFF\nFHFH\nHFFG",
        "ragged.csv": "S,,#\n,G",
        "one.toml": 'map = "S"',
        "empty.txt": "",
    }
    texts |= {"walls.toml": 'map = "##"', "loop.toml": 'map = "S.G"\nstep_reward = 1\n[agent]\ngamma = 1'}
    texts |= {"ring.csv": "state,action,next,probability,reward\n" + "".join(_ring(60))}
    for name, text in texts.items():
        (folder / name).write_text(text)
    save_level(folder / "wide.toml", generate("rooms", 3, 150, 0))
    save_level(folder / "big é.toml", generate("scattered", 60, 70, 0))
    for name in ("cliff", "cart-pole"):
        save_agent(folder / f"{name}.agent", Run(built_in(name).level).checkpoint())
    (folder / "cut.agent").write_bytes((folder / "cliff.agent").read_bytes()[:90])
    for demo in files("assets").joinpath("demos").glob("*.demo"):
        (folder / demo.name).write_bytes(demo.read_bytes())
        (folder / f"cut-{demo.name}").write_bytes(demo.read_bytes()[:9000])
    for slide in (Path(__file__).parent / "fixtures" / "slides").iterdir():
        shutil.copy(slide, folder)
        (folder / f"cut-{slide.name}").write_bytes(slide.read_bytes()[:300])
    return [*sorted(folder.iterdir()), folder, folder / "missing"]


def rampage(player, folder, events, seed, levels=None, puzzles=_PUZZLES):
    """Returns how many events each kind of scene got. The file browser is kept inside `folder`."""
    rng, paths, seen = random.Random(seed), _droppable(folder / "files"), Counter()
    entries = browser._entries

    def point():
        gui = player.scene.gui
        if not hasattr(gui, "canvas"):
            player.app.draw()
        rect = rng.choice(gui.controls).rect if gui.controls and rng.random() < 0.7 else gui.canvas.area
        return rect.x + rng.random() * rect.w, rect.y + rng.random() * rect.h

    def wheel():
        player.drag(point(), button=2)
        player.send(pygame.MOUSEWHEEL, precise_y=rng.uniform(-4, 4))

    def keys(chords):
        chord = rng.choice(chords)
        player.key(chord)
        if rng.random() < 0.95:
            player.key(chord, down=False)

    def paste():
        with patch("pygame.scrap.get_text", lambda: rng.choice(_TEXTS)):
            player.press("ctrl+v")

    def wait():
        if match := getattr(player.scene, "match", None):
            match.update(1.0)
        player.frames(2)

    acts = {
        lambda: keys(_CHORDS): 30,
        lambda: keys(_COMMON): 30,
        lambda: player.drag(point()): 18,
        lambda: player.drag(point(), point(), point(), button=rng.choice((1, 1, 1, 3))): 6,
        lambda: player.send(pygame.TEXTINPUT, text=rng.choice(_TEXTS)): 5,
        wait: 4,
        wheel: 2,
        paste: 0.3,
        lambda: player.resize(rng.choice(_SIZES)): 0.5,
        lambda: player.send(pygame.DROPFILE, file=str(rng.choice(paths))): 0.7,
        lambda: player.app.go.level(built_in(rng.choice(levels or built_in_names()))): 0.7,
        lambda: player.send(pygame.DROPFILE, file=str(folder / "files")): 0.4,
        lambda: player.app.go.puzzle(campaign_puzzle(rng.choice(puzzles))): 1,
    }
    with patch.object(browser, "_entries", lambda path: entries(path) if path.is_relative_to(folder) else []):
        for act in rng.choices(list(acts), list(acts.values()), k=events):
            seen[type(player.scene).__name__] += 1
            act()
            if rng.random() < 0.6:
                player.frames()
    return seen
