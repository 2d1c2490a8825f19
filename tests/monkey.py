"""Sends seeded random keys, clicks, drags, resizes and dropped files to the game.

It makes short visits. Each begins somewhere that chance would seldom find, such as a solved puzzle.
"""

import random
import re
import shutil
import time
from collections import Counter
from contextlib import ExitStack
from dataclasses import replace
from functools import cache
from importlib import import_module
from importlib.resources import files
from inspect import isabstract
from pathlib import Path
from pkgutil import walk_packages
from unittest.mock import patch

import numpy as np
import pygame

from agents.catalogue import METHODS
from agents.support.errors import InputError
from game import ui
from game.files.campaign import built_in_puzzle, puzzle_names
from game.files.level_text import level_text, parse_level
from game.files.levels import Opened, built_in, built_in_names, save_level
from game.files.saved_agents import save_agent
from game.play.exercises.catalogue import exercise_named
from game.play.jobs import Cancelled, Job
from game.play.matches.match import Match
from game.play.matches.modes import Terms, arrange, match_type
from game.play.training.run import Run
from game.ui.dialogs import browser
from game.ui.dialogs.basic import Wait
from game.ui.export import own_exports
from game.ui.keys import Key
from game.ui.library.career import campaign_puzzle
from game.ui.library.homework import Homework
from game.ui.panels.explainer import CHECK, COACH, FAULT, NOTATION
from game.ui.panels.notation.page import TITLES
from game.ui.screens.editor.editor import Editor
from game.ui.shell import Scene
from game.ui.views.mdp.board import Board
from game.ui.views.view import View
from game.worlds.catalogue import world_of
from game.worlds.finite.maze.generators import generate
from tests.puzzle_answers import answered, stored
from tests.puzzle_samples import GAMBLE, VASE
from tests.solutions import RIGHT

_SPARED = (Key.QUIT, Key.FULL_SCREEN, Key.SCREENSHOT)
_CHORDS = [chord for key in Key if key not in _SPARED for chord in key.chords]
_COMMON = ["enter", "enter", "escape", "tab", "tab", "left", "right", "up", "down"]
_TEXTS = ["0", "1", "-3", "0.5", "17", "1e9", "nan", "é ü 漢", "../..", "=1+1", "con", "S..G", " ", "a" * 300]
_TEXTS += ["1/3", "1e308", "$\\x{", "0, 0"]
_SIZES = [(1024, 600), (1280, 720), (1100, 900), (1920, 700), (300, 200)]
_PAINTED = 0.05  # share of events whose pixels are painted. The rest run the same code, clipped away.
_FIXTURES = Path(__file__).parent / "fixtures"
_NOTATIONS = {"lookahead": "lookahead", "actor-critic": "actor", "dyna-q": "replay", "sarsa": "episode"}
_DIALOGS = {"Share", "Teaching", "Exporting", "Save the slide as", "Policy to evaluate", "Tiles", "Hints"}


def _kinds(base):
    for kind in base.__subclasses__():
        if kind.__module__.startswith("game.") and not isabstract(kind):
            yield kind.__name__
        yield from _kinds(kind)


def everywhere():
    """What a long run must reach. A new scene, view, board, editor or match joins by itself."""
    for module in walk_packages(ui.__path__, "game.ui."):  # the game imports a screen only when it is wanted
        import_module(module.name)
    kinds = {name for base in (Scene, View, Board, Editor, Match) for name in _kinds(base)}
    pages = {f"page {name}" for name in (CHECK, COACH, FAULT, "Puzzle", "State", *TITLES.values())}
    states = {"presenting", "planning", "campaign", "puzzle running", "puzzle won"}
    kinds -= {"Nearby"}  # a part of Table
    return kinds | pages | states | {f"dialog {title}" for title in _DIALOGS}


def places(app):
    """Where the next event will land. The scene comes first."""
    scene = app.scene
    found = [type(scene).__name__]
    if scene.dialog:
        return found + [f"dialog {scene.title}"] * (scene.title in _DIALOGS)
    view, editor, match = (getattr(scene, name, None) for name in ("view", "editor", "match"))
    found += [type(part).__name__ for part in (view, getattr(view, "board", None), editor, match) if part]
    if panel := editor or getattr(scene, "_explainer", None):
        found.append(f"page {TITLES.get(panel.notation) if panel.page == NOTATION else panel.page}")
    states = {
        "presenting": app.presenting.paths,
        "planning": hasattr(scene, "live") and scene.live.planning,
        "campaign": app.at_home and any(each.name.startswith("puzzle ") for each in scene.gui.controls),
        "puzzle running": getattr(scene, "running", False),
        "puzzle won": getattr(scene, "won", False),
    }
    return found + [name for name, holds in states.items() if holds]


def _ring(states):
    return (f"s{at},{step},s{(at + step) % states},1,{at % 3}\n" for at in range(states) for step in (1, 7))


def _winning(name):
    return answered(built_in_puzzle(name), **stored()[name]["wins"])


def _droppable(folder):
    folder.mkdir(parents=True, exist_ok=True)
    texts = {
        "lake.txt": "SFFF\nFHFH\nHFFG",
        "doubt.txt": "a.b#\n#?.c\nx..y",
        "ragged.csv": "S,,#\n,G",
        "one.toml": 'map = "S"',
        "empty.txt": "",
        "walls.toml": 'map = "##"',
        "loop.toml": 'map = "S.G"\nstep_reward = 1\n[agent]\ngamma = 1',
        "ring.csv": "state,action,next,probability,reward\n" + "".join(_ring(60)),
        "vase.toml": VASE.replace("{}", "0"),
        "gamble.toml": GAMBLE,
        "answer.toml": level_text(_winning("spare-the-vase").level),
    }
    for name, text in texts.items():
        (folder / name).write_text(text, "utf-8")
    np.savez(folder / "arrays.npz", P=np.full((2, 30, 30), 1 / 30), R=np.eye(30)[:, :2])
    save_level(folder / "wide.toml", generate("rooms", 3, 150, 0))
    save_level(folder / "big é.toml", generate("scattered", 60, 70, 0))
    for name in ("cliff", "cart-pole", "recycling-robot"):
        save_agent(folder / f"{name}.agent", Run(built_in(name).level).checkpoint())
    for path in (*files("assets").joinpath("demos").glob("*.demo"), *(_FIXTURES / "slides").iterdir()):
        shutil.copy(path, folder)
    for path in [next(folder.glob(f"*.{suffix}")) for suffix in ("agent", "demo", "slide")]:
        (folder / f"cut{path.suffix}").write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    return [*sorted(folder.iterdir()), folder, folder / "missing"], [*texts.values()]


@cache
def _offers(name):
    offers = world_of(built_in(name).level).matches()
    return [*offers, *(replace(each, kind=solo) for each in offers if (solo := match_type(each).solo))]


@cache
def _terms(name, index):
    """Each opponent is trained once."""
    offer = _offers(name)[index]
    return Terms(arrange(offer, "rookie", 0, lambda share: None), offer)


class Monkey:
    def __init__(self, player, folder, seed):
        self.player, self.app, self.folder = player, player.app, folder
        self.seed, self.rng = seed, random.Random(seed)
        self.paths, self.pastes = _droppable(folder / "files")
        self.seen, self._tried = Counter(), Counter()
        self.trail = []  # what this visit has done
        self._clipboard = ""
        self._job_faults = []  # the game never sees those of a job whose result is no longer wanted

    def quick_visits(self):
        """Those that train no opponent and start no process."""
        lessons = ["cliff", "replay", "grid-world", "recycling-robot", "gambler", "cart-pole"]
        return [
            (self.home,),
            (self.make, "spare-the-vase"),
            (self.solve, "spare-the-vase"),
            *((self.puzzle, name) for name in ("in-the-fog", "its-turn", "signposts", "old-habit", "stuck")),
            *((self.level, name, key) for name in lessons for key in ("o", "e")),
            *((self.level, "cliff", key) for key in ("m", "d", "ctrl+o", "ctrl+e")),
            *((self.drop, name) for name in ("", "doubt.txt", "ring.csv", "maze-race.demo")),
        ]

    def all_visits(self):
        worlds = {built_in(name).level.world: name for name in reversed(built_in_names())}
        arenas = sorted({*worlds.values(), "cliff", "cart-pole-duel"})
        kinds = {
            (name, offer.kind, bool(offer.changes)): (self.match, name, index)
            for name in arenas
            for index, offer in enumerate(_offers(name))
        }
        keys = ("e", "m", "a", "b", "i", "ctrl+e", "ctrl+l")
        return [
            *self.quick_visits(),
            *kinds.values(),
            *((self.level, name, "o") for name in built_in_names()),
            *((self.level, name, self.rng.choice(keys)) for name in built_in_names()),
            *((self.rng.choice((self.puzzle, self.solve, self.make)), name) for name in puzzle_names()),
            *((self.drop, path.name) for path in self.paths[:-2]),
            *((self.method, name, _NOTATIONS.get(name, "values")) for name in METHODS),
            *((self.homework, right) for right in (True, False)),
            (self.teach,),
            (self.ghost,),
            (self.curtain,),
            (self.tiles,),
            (self.level, "cliff", "ctrl+shift+n"),
        ]

    def home(self):
        """Every visit begins there."""

    def level(self, name, key):
        self._watch(built_in(name), key)

    def _watch(self, opened, key):
        live, screen = self.app.go.level(opened).live, self.app.scene
        self._until(lambda: live.ready or self.app.scene is not screen)
        self.player.press(key)

    def method(self, name, notation):
        self._watch(Opened(parse_level(f'map = "S.G"\n[agent]\nname = "{name}"'), name), "o")
        self.app.screen._explainer.notation = notation

    def puzzle(self, name):
        self.app.go.puzzle(campaign_puzzle(name))

    def solve(self, name):
        self.app.go.puzzle(campaign_puzzle(name), answer=_winning(name))
        self.player.press("space")
        screen = self.app.scene
        self._until(lambda: screen.showing or not screen.running or self.app.scene is not screen)
        self.player.press("space", "space")

    def make(self, name):
        self.app.go.edit(self.app.go.level(campaign_puzzle(name)))
        self.app.scene.editor.page = "Puzzle"

    def tiles(self):
        self.make("spare-the-vase")
        self.app.scene.puzzle_page.forms.tiles()

    def curtain(self):
        """As when a folder is named on the command line, and its first item is slow to open."""
        presenting = self.app.presenting

        def slowly(path):
            del presenting._prepare
            time.sleep(0.1)
            return presenting._prepare(path)

        presenting._prepare = slowly
        presenting.start(self.folder / "files")
        presenting.cover()

    def ghost(self):
        self.drop("maze-race.demo")
        self.player.press("m")
        self._until(lambda: not isinstance(self.app.scene, Wait))

    def match(self, name, index):
        terms = _terms(name, index)
        self.app.go.match(terms.make(self.rng.randrange(99)), terms)

    def teach(self):
        self.level("cliff", "up")
        self.player.press("right", "right", "t")

    def homework(self, right):
        path = self.folder / "mine.py"
        path.write_text(RIGHT["value-iteration"][0] if right else "def sweep(*_):\n    return 1 / 0", "utf-8")
        document = self.app.go.level(built_in("grid-world"))
        document.set_homework(Homework(path, exercise_named("value-iteration")))
        self._until(lambda: document.live.feedback[0] is not None)
        self.app.screen._explainer.show(CHECK if right else FAULT)

    def drop(self, name):
        self.player.send(pygame.DROPFILE, file=str(self.folder / "files" / name))
        self._until(lambda: not (self.app.errands or self.app.presenting.waiting))

    def _until(self, condition):
        self.player.frames()
        end = time.monotonic() + 300
        while not condition():
            assert time.monotonic() < end, f"it hangs in {places(self.app)}"
            time.sleep(0.05)
            self.player.frames()

    def _novel(self, options, name_of):
        """The less that one has been tried in this scene, the likelier it is."""
        names = [(type(self.app.scene), re.sub(r"\d+", "", name_of(option))) for option in options]
        alike = Counter(names)
        weights = [1 / (1 + self._tried[name]) / alike[name] for name in names]
        [index] = self.rng.choices(range(len(options)), weights)
        self._tried[names[index]] += 1
        return options[index]

    def _point(self):
        gui, rng = self.app.scene.gui, self.rng
        if not hasattr(gui, "canvas"):
            self.app.draw()
        shown = [each for each in gui.controls if each.under(each.rect.center)]
        aimed = shown and rng.random() < 0.85
        rect = self._novel(shown, lambda each: each.name).rect if aimed else gui.canvas.area
        spot = rect.x + rng.random() * rect.w, rect.y + rng.random() * rect.h
        return round(spot[0] * gui.canvas.scale), round(spot[1] * gui.canvas.scale)

    def _key(self, chord):
        self.player.key(chord)
        if self.rng.random() < 0.95:
            self.player.key(chord, down=False)
        return chord

    def any_key(self):
        return self._key(self.rng.choice(_CHORDS))

    def common_key(self):
        return self._key(self.rng.choice(_COMMON))

    def offered_key(self):
        """One of the scene's own, that does not lead straight out of it."""
        keys = [each.key for each in self.app.scene.commands() if each.key.group != "Screens"]
        keys = [key for key in keys if key not in _SPARED]
        return self._key(self.rng.choice(self._novel(keys, str).chords)) if keys else self.common_key()

    def click(self, stops=0, button=1):
        send, points = self.player.send, [self._point() for _ in range(1 + stops)]
        send(pygame.MOUSEMOTION, pos=points[0])
        send(pygame.MOUSEBUTTONDOWN, pos=points[0], button=button)
        for point in points[1:]:
            send(pygame.MOUSEMOTION, pos=point)
            self.player.frames()
        send(pygame.MOUSEBUTTONUP, pos=points[-1], button=button)
        return button, points

    def drag(self):
        return self.click(self.rng.choice((1, 2)), self.rng.choice((1, 1, 1, 2, 3)))

    def wheel(self):
        self.player.send(pygame.MOUSEMOTION, pos=(point := self._point()))
        self.player.send(pygame.MOUSEWHEEL, precise_y=(clicks := self.rng.uniform(-4, 4)))
        return point, clicks

    def type(self):
        self.player.send(pygame.TEXTINPUT, text=(text := self.rng.choice(_TEXTS)))
        return text

    def paste(self):
        self._copy(self.rng.choice(self.rng.choice((_TEXTS, self.pastes, [self._clipboard]))))
        self._key("ctrl+v")
        return self._clipboard

    def _copy(self, text):
        self._clipboard = text

    def wait(self):
        """A second of the game's time, and a moment for whatever is in the background."""
        app = self.app
        time.sleep(0.05 * bool(app.errands or isinstance(app.scene, Wait)))
        for _ in range(0 if app.autosave.holding or app.recording.copying else 10):
            with app.guarded():
                app.scene.update(0.1, time.perf_counter() + 0.0002)

    def resize(self):
        self.player.resize(size := self.rng.choice(_SIZES))
        return size

    def drop_any(self):
        self.player.send(pygame.DROPFILE, file=str(path := self.rng.choice(self.paths)))
        return path.name

    def _event(self):
        acts = {self.offered_key: 24, self.any_key: 10, self.common_key: 22, self.click: 26, self.drag: 4}
        acts |= {self.type: 5, self.wait: 5, self.wheel: 2, self.paste: 0.4, self.resize: 0.2}
        acts[self.drop_any] = 0.2
        [act] = self.rng.choices(list(acts), list(acts.values()))
        self.seen.update(["events", *(here := places(self.app))])
        self.app.window.surface.set_clip(None if self.rng.random() < _PAINTED else (0, 0, 1, 1))
        self.trail.append(f"{here[0]}: {act.__name__}")
        self.trail[-1] += f" {act()!r:.60}"
        if self.rng.random() < 0.6:  # or else the next event comes in the same frame
            self.player.frames()

    def _confined(self, exports):
        """It sees only its own folder and clipboard. After so many `exports` of films, the rest fail."""
        entries, export, allowed = browser._entries, own_exports.export_apart, iter(range(exports))

        def rationed(order, report):
            if next(allowed, None) is None:
                raise InputError("the disk is full")
            export(order, report)

        def run(job, work, real=Job._run):
            real(job, work)
            if not isinstance(job._error, InputError | Cancelled | None):
                self._job_faults.append(job._error)

        stand_ins = {
            "game.play.jobs.Job._run": run,
            "game.ui.dialogs.browser._entries": lambda at: (
                entries(at) if at.is_relative_to(self.folder) else []
            ),
            "game.ui.export.own_exports.export_apart": rationed,
            "game.files.own_folder._launch": lambda path: None,
            "pygame.scrap.get_text": lambda: self._clipboard,
            "pygame.scrap.put_text": self._copy,
            "game.ui.app.FRAME_SECONDS": 0.0,  # or training would fill each frame
            "game.ui.app._LEAST_WORK": 0.0002,
        }
        stack = ExitStack()
        for name, stand_in in stand_ins.items():
            stack.enter_context(patch(name, stand_in))
        return stack

    def rampage(self, visits, events, exports=0):
        """So many `events` a visit. Each has its own random stream, which a thread's timing cannot shift."""
        with self._confined(exports):
            for number, (begin, *details) in enumerate(visits):
                self.rng.seed(f"{self.seed} {number}")
                self.trail.clear()
                self.trail.append(f"visit {number}: {begin.__name__} {details}")
                self._until(lambda: not self.app.errands)
                for scene in self.app.scenes[:0:-1]:
                    scene.close()
                # A slide that the last visit asked for would otherwise open over this one's screen.
                self._until(lambda: self.app.scene.dialog or not self.app.presenting.waiting)
                begin(*details)
                for _ in range(events):
                    self._event()
                for fault in self._job_faults:
                    raise fault
            self._until(lambda: not self.app.errands)
