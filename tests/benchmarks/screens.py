"""Frame times of each screen at 1920×1080 while it is used: `python -m tests.benchmarks.screens [NAME ...]`.

Each case sets its screen up, and returns what to do in each frame.
"""

import os
import shutil
import sys
import tempfile
import time
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pygame

from agents.catalogue import Settings
from game.files.campaign import built_in_puzzle
from game.files.levels import Opened
from game.ui.screens.versus import Versus
from game.worlds.finite.table.level import TableLevel
from game.worlds.finite.table.transitions import Columns, transitions_of
from tests.benchmarks.window import SIZE, play
from tests.playing import Player
from tests.random_mazes import scattered_maze
from tests.random_mdps import random_columns
from tests.real_window import virtual_screen

SECONDS = 2.0
DEMOS = Path(__file__).parents[2] / "assets" / "demos"


def tap(player, chord):
    player.key(chord)
    player.key(chord, down=False)


def tapping(player, chords, every):
    return lambda frame: frame % every or tap(player, chords[frame // every % len(chords)])


def random_level(states, actions, outcomes):
    columns = random_columns(0, states, actions, outcomes)
    names = (
        [f"{letter}{number}" for number in range(count)] for letter, count in (("s", states), ("a", actions))
    )
    table = transitions_of(*names, Columns(*columns, np.zeros(len(columns[0]), bool)))
    return TableLevel(transitions=table, agent=Settings(gamma=0.95))


def watching(player, level):
    """At full speed, going through the overlays."""
    live = player.open(level, paused=False).live
    live.pacer.chosen = float("inf")
    fills = [fill for fill in player.scene.view.overlays if fill != "policy"]
    return lambda frame: setattr(live, "overlays", (fills[frame // 30 % len(fills)], "policy"))


def sliding(player, level, name):
    watching(player, level)
    player.scene.gui.focus = name
    return tapping(player, ["left"] * 5 + ["right"] * 5, 4)


def editing_chess(player):
    watching(player, "chess")
    player.press("e")
    live, starts = player.live, ("Kd4 Rf2 kg6", "Kb6 Rd7 kb8", "")

    def edit(frame):
        if frame % 20 == 9:
            live.edit(live.level.replace(start=starts[frame // 20 % 3]))
        elif frame % 40 == 39:
            live.edit(live.level.replace(defence="random" if live.level.defence == "best" else "best"))

    return edit


def saving(player):
    watching(player, scattered_maze(1024, 77))
    steps = {
        10: lambda: player.app.filing.save_agent(player.app.documents.front),
        20: lambda: tap(player, "enter"),
    }
    return lambda frame: frame in steps and steps[frame]()


def puzzle(player, name):
    player.app.go.puzzle(Opened(built_in_puzzle(name), name))
    return lambda frame: frame == 10 and tap(player, "space")


def match(player, level, keys):
    player.open(level)
    player.press("m", "enter")
    player.until(lambda: isinstance(player.scene, Versus))
    if player.scene.paused:
        player.press("space")
    player.until(lambda: player.scene.match.phase != "countdown")
    return tapping(player, keys, 8)


def demo(player, name):
    player.drop(DEMOS / f"{name}.demo")
    return tapping(player, ["right", "left", "right"], 25)


def home(player):
    def scroll(frame):
        player.send(pygame.MOUSEMOTION, pos=(400 + 5 * (frame % 200), 700))
        player.send(pygame.MOUSEWHEEL, precise_y=-0.5)
        if frame % 40 == 39:
            tap(player, "pagedown")

    return scroll


CASES = {
    "gambler": lambda player: watching(player, "gambler"),
    "blackjack": lambda player: watching(player, "blackjack"),
    "traffic": lambda player: watching(player, "traffic-lights"),
    "traffic-slider": lambda player: sliding(player, "traffic-lights", "Main arrivals"),
    "chess": lambda player: watching(player, "chess"),
    "chess-slider": lambda player: sliding(player, "chess", "Draw reward"),
    "chess-edit": editing_chess,
    "puzzle": lambda player: puzzle(player, "spare-the-vase"),
    "puzzle-traffic": lambda player: puzzle(player, "side-street"),
    "race": lambda player: match(player, "cliff", ["up", "right", "right"]),
    "rush-hour": lambda player: match(player, "traffic-lights", ["up", "right"]),
    "demo": lambda player: demo(player, "maze-learning"),
    "home": home,
}
LARGE = {
    "large-mdp": lambda player: watching(player, random_level(100_000, 20, 5)),
    "large-mdp-slider": lambda player: sliding(player, random_level(100_000, 20, 5), "Discount γ"),
    "large-maze": lambda player: watching(player, scattered_maze(1024, 77)),
    "large-save": saving,
}


def row(name):
    with tempfile.TemporaryDirectory() as os.environ["QARCADE_HOME"]:
        player = Player(SIZE)
        each_frame = (CASES | LARGE)[name](player)
        player.app._last_frame = time.perf_counter()
        costs, rate = play(player, SECONDS, each_frame)
        player.close()
    slow = np.quantile(costs, 0.99)
    return name, f"{rate:.1f}", f"{slow:.1f}", f"{costs.max():.0f}", f"{slow * 60 / 1000:.2f}"


def main(names):
    with virtual_screen(SIZE) if shutil.which("Xvfb") else nullcontext(os.environ) as environment:
        os.environ.update({**environment, "SDL_AUDIODRIVER": "dummy"})
        line = "{:20}{:>10}{:>10}{:>10}{:>14}".format
        print(line("screen", "frames/s", "99% ms", "worst ms", "99% ÷ frame"))
        for name in names or CASES:
            print(line(*row(name)), flush=True)
        pygame.display.quit()


if __name__ == "__main__":
    main(sys.argv[1:])
