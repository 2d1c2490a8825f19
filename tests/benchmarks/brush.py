"""Times a brush stroke, from the mouse's event to the screen and the learner, while an agent trains."""

import gc
import math
import os
import sys
import tempfile
import time

import numpy as np
import pygame

from game.worlds.finite.maze.generators import generate
from tests.playing import Player

SIZE = (1920, 1080)
TARGETS = {300: "16.7", 1024: ""}


def dab(player, cell):
    """Drags the brush on to a cell. Returns wall and CPU ms until the screen and the learner have it."""
    app, live = player.app, player.live
    at = player.scene.view.handling.frame.centre(cell) * player.scene.gui.canvas.scale
    player.send(pygame.MOUSEMOTION, pos=(round(at.x), round(at.y)))
    before, steps, began, worked = live.level, live.run.steps, time.perf_counter(), time.thread_time()
    # One frame of `App.frame`, except that training gets its least and not all of the time that is left.
    app.events.handle_all()
    app.documents.tend()
    app.draw()
    app.window.native.flip()
    player.scene.update(1 / 60, time.perf_counter())
    took, worked = time.perf_counter() - began, time.thread_time() - worked
    assert live.level != before and live.run.steps > steps
    assert player.scene.snapshot.level is live.level is live.run.world.level
    time.sleep(max(1 / 60 - took, 0))
    return 1000 * took, 1000 * worked


def stroke(player, side):
    document = player.open(generate("scattered", side, side, 0), paused=False)
    document.live.pacer.chosen = math.inf
    player.press("e")
    player.until(lambda: document.live.run.steps > 5_000_000 and player.scene.editor.diagnosis)
    gc.freeze()
    path = [(round(side * (0.5 + 0.3 * math.sin(i / 9))), round(side * (0.1 + i / 100))) for i in range(80)]
    at = player.cell(*path[0]) * player.scene.gui.canvas.scale
    player.send(pygame.MOUSEBUTTONDOWN, pos=at, button=1)
    player.frames()
    times = [dab(player, cell) for cell in path[1:]]
    player.send(pygame.MOUSEBUTTONUP, pos=at, button=1)
    player.frames()
    return times


def main():
    os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    os.environ.setdefault("SDL_AUDIODRIVER", "dummy")
    sys.setswitchinterval(0.0003)  # as `App.run` does
    with tempfile.TemporaryDirectory() as home:
        os.environ["QARCADE_HOME"] = home
        player = Player(SIZE)
        print(f"{SIZE[0]}×{SIZE[1]}, video driver {pygame.display.get_driver()}")
        print(f"{'maze':12}{'CPU ms':>8}{'median ms':>12}{'95% ms':>10}{'worst ms':>10}{'target ms':>12}")
        for side, target in TARGETS.items():
            wall, worked = np.transpose(stroke(player, side))
            median, most, worst = np.quantile(wall, [0.5, 0.95, 1])
            name, cpu = f"{side}×{side}", np.median(worked)
            print(f"{name:12}{cpu:>8.1f}{median:>12.1f}{most:>10.1f}{worst:>10.1f}{target:>12}")
        player.close()


if __name__ == "__main__":
    main()
