"""Times each kind of edit, from its event to the screen and the learner, while an agent trains."""

import gc
import math
import os
import sys
import tempfile
import time

import numpy as np
import pygame

from agents.catalogue import Settings
from agents.support.declare import knobs
from game.worlds.finite.maze.generators import generate
from tests.playing import Player

SIZE = (1920, 1080)
MAZES = (("scattered", 300), ("scattered", 1024), ("perfect", 1024))
FRAME = 1000 / 60


def timed(player):
    """Wall and CPU ms until the screen and the learner have the edit that was sent; None if it was none."""
    app, live = player.app, player.live
    before, steps, began, worked = live.level, live.run.steps, time.perf_counter(), time.thread_time()
    # One frame of `App.frame`, except that training gets its least and not all of the time that is left.
    app.events.handle_all()
    app.documents.tend()
    app.draw()
    app.window.native.flip()
    player.scene.update(1 / 60, time.perf_counter())
    took, worked = time.perf_counter() - began, time.thread_time() - worked
    time.sleep(max(1 / 60 - took, 0))
    if live.level == before:
        return None
    assert live.run.steps > steps and player.scene.snapshot.level is live.level is live.run.world.level
    return 1000 * took, 1000 * worked


def drag(player, points):
    scale = player.scene.gui.canvas.scale
    pixels = [(round(x * scale), round(y * scale)) for x, y in points]
    player.send(pygame.MOUSEMOTION, pos=pixels[0])
    player.send(pygame.MOUSEBUTTONDOWN, pos=pixels[0], button=1)
    yield timed(player)
    for at in pixels[1:]:
        player.send(pygame.MOUSEMOTION, pos=at)
        yield timed(player)
    player.send(pygame.MOUSEBUTTONUP, pos=pixels[-1], button=1)
    player.frames(2)


def stroke(player):
    side, frame = player.live.level.shape[0], player.scene.view.handling.frame
    path = [(round(side * (0.5 + 0.3 * math.sin(i / 9))), round(side * (0.1 + i / 100))) for i in range(80)]
    return drag(player, map(frame.centre, path))


def slide(player, name):
    grip = player.control(name).rect
    return drag(player, [(grip.x + grip.w * (0.95 - i / 50), grip.centery) for i in range(40)])


def travel(player):
    """Back through all the edits so far, and forward again."""
    for chord in 3 * (len(player.live.undo.past) * ["ctrl+z"] + len(player.live.undo.past) * ["ctrl+y"]):
        player.key(chord)
        player.key(chord, down=False)
        yield timed(player)


def edits(player, level):
    live = player.open(level, paused=False).live
    live.pacer.chosen = math.inf
    player.press("e")
    player.until(lambda: live.run.steps > 5_000_000 and player.scene.editor.diagnosis)
    gc.freeze()
    yield "stroke", stroke(player)
    player.app.go.watch(player.app.documents.front)
    for name in ("Slip", "Step reward", *(knobs(Settings)[key].title for key in ("gamma", "epsilon"))):
        yield name, slide(player, name)
    yield "undo, redo", travel(player)


def main():
    os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    os.environ.setdefault("SDL_AUDIODRIVER", "dummy")
    sys.setswitchinterval(0.0003)  # as `App.run` does
    with tempfile.TemporaryDirectory() as home:
        os.environ["QARCADE_HOME"] = home
        player, row = Player(SIZE), "{:22}{:16}{:>8}{:>11}{:>8}{:>10}{:>17}".format
        print(f"{SIZE[0]}×{SIZE[1]}, video driver {pygame.display.get_driver()}; the target is one frame")
        print(row("maze", "edit", "CPU ms", "median ms", "95% ms", "worst ms", "median ÷ frame"))
        for kind, side in MAZES:
            for name, times in edits(player, generate(kind, side, side, 0)):
                wall, worked = np.transpose([each for each in times if each])
                figures = (f"{ms:.1f}" for ms in (np.median(worked), *np.quantile(wall, [0.5, 0.95, 1])))
                print(row(f"{kind} {side}×{side}", name, *figures, f"{np.median(wall) / FRAME:.2f}"))
        player.close()


if __name__ == "__main__":
    main()
