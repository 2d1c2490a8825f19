"""Makes the README's GIF by playing a puzzle in the real game: `python -m tests.make_puzzle_gif`.

The clock is simulated, so it looks the same on any machine. Only the mouse pointer is drawn on afterward.
"""

import os
import tempfile
from io import BytesIO
from pathlib import Path
from unittest.mock import patch

import pygame
from PIL import Image
from pygame import Vector2

from game.ui.library.career import campaign_puzzle
from game.ui.picture import png_bytes
from tests.playing import Player

TARGET = Path(__file__).parents[1] / "docs" / "images" / "puzzle.gif"
SIZE, RATE = (1024, 600), 20  # pixels, and pictures a second
_POINTER = (0, 0), (0, 22), (6, 17), (10, 26), (14, 24), (10, 16), (17, 16)


class Recording:
    def __init__(self, player: Player, clock) -> None:
        self.player, self.clock = player, clock
        self.pictures: list[bytes] = []
        self.at = Vector2(SIZE[0] * 0.85, SIZE[1] * 0.5)

    def wait(self, seconds: float, speed: float = 1.0) -> None:
        for _ in range(round(seconds * RATE)):
            self.clock.return_value += speed / RATE
            self.player.app.stale = True
            self.player.frames()
            picture, corners = self.player.app.window.surface.copy(), [self.at + each for each in _POINTER]
            pygame.draw.polygon(picture, "white", corners)
            pygame.draw.aalines(picture, "black", True, corners)
            self.pictures.append(png_bytes(picture))

    def click(self, place: tuple[float, float]) -> None:
        start, end, steps = self.at, Vector2(place) * self.player.scene.gui.canvas.scale, RATE // 2
        for step in range(1, steps + 1):
            self.at = start.smoothstep(end, step / steps)
            self.wait(1 / RATE)
        self.player.drag(place)

    def place(self, row: int, column: int) -> None:
        self.click(self.player.scene.view.cells.cell_rect((row, column)).move(22, 8).center)
        self.wait(0.4)

    def run(self, speed: float) -> None:
        screen = self.player.scene
        self.click(self.player.control("run").rect.move(90, 0).center)
        self.player.until(lambda: screen.showing)
        while screen.running:
            self.wait(1 / RATE, speed)


def play(recording: Recording) -> None:
    """A treat meant to lure it round the vase is farmed for ever. Mud works."""
    player = recording.player
    player.app.go.puzzle(campaign_puzzle("spare-the-vase"))
    recording.wait(0.8)
    recording.place(3, 3)
    recording.run(speed=2.0)
    assert not player.scene.won
    recording.wait(1.6)
    player.press("r", "2")
    recording.place(1, 2)
    recording.run(speed=2.0)
    assert player.scene.won
    recording.wait(2.4)


def save(pictures: list[bytes]) -> None:
    """One palette and no dithering, so that what stands still costs nothing."""
    samples = pictures[:: RATE // 2]
    strip = Image.new("RGB", (SIZE[0], SIZE[1] * len(samples)))
    for index, sample in enumerate(samples):
        strip.paste(Image.open(BytesIO(sample)), (0, SIZE[1] * index))
    palette = strip.quantize(255)
    first, *rest = (
        Image.open(BytesIO(picture)).convert("RGB").quantize(palette=palette, dither=Image.Dither.NONE)
        for picture in pictures
    )
    first.save(TARGET, save_all=True, append_images=rest, duration=1000 // RATE, loop=0, optimize=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as home, patch("game.ui.app.time") as time:
        os.environ.update(QARCADE_HOME=home, SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
        time.perf_counter.return_value = 0.0
        recording = Recording(Player(SIZE), time.perf_counter)
        play(recording)
        recording.player.close()
    save(recording.pictures)
    print(f"{TARGET.name}: {len(recording.pictures) / RATE:.1f} s, {TARGET.stat().st_size / 1e3:,.0f} kB")


if __name__ == "__main__":
    main()
