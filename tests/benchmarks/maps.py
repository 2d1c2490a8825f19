"""Times edits, generators and imports on small and very large mazes."""

import tempfile
import time
from pathlib import Path

import numpy as np
import pygame

from game.files.level_text import level_text
from game.files.levels import open_file
from game.worlds.finite.maze.brushes import Brush
from game.worlds.finite.maze.diagnosis import diagnose
from game.worlds.finite.maze.edits import new_level, paint, resize
from game.worlds.finite.maze.generators import GENERATORS, generate
from game.worlds.finite.maze.strokes import flood, line
from game.worlds.finite.maze.world import Maze


def report(job, side, target, work, *arguments):
    """The best of a few runs, after one that may compile."""
    times = []
    for _ in range(3 if side > 300 else 8):
        began = time.process_time()
        work(*arguments)
        times.append(time.process_time() - began)
    print(f"{job:28}{side:>6}{1000 * min(times[1:]):>10.2f}{target:>12}")


def time_edits(side):
    level, blank, wall = generate("scattered", side, side, 0), new_level(side, side), Brush("wall")
    maze, stroke = Maze(level), line((2, 2), (5, 9))
    edited, at_300 = paint(level, stroke, wall), side == 300
    report("stroke", side, "1" * at_300, lambda: paint(level, line((2, 2), (5, 9)), wall))
    report("table after a stroke", side, "", maze.edited, edited)
    report("diagnosis", side, "5" * at_300, diagnose, maze.grid, maze.moves)
    report("fill", side, "1000", lambda: paint(blank, flood(blank, (1, 1)), wall))
    report("resize", side, "", resize, level, side - 1, side - 1)
    report("write as TOML", side, "", level_text, level)


def time_imports(side, folder):
    level = generate("braided", side, side, 0)
    maze = Maze(level)
    digits = level.map.translate(str.maketrans(".#SG", "0123")).split()
    texts = {
        "level.toml": level_text(level),
        "plain.txt": level.map,
        "frozen-lake.txt": level.map.translate(str.maketrans(".#", "FH")),
        "spreadsheet.csv": "\n".join(map(";".join, level.map.split())).replace(".", ""),
        "digits.txt": "\n".join(map(" ".join, digits)),
        "one-is-floor.txt": level.map.translate(str.maketrans(".#SG", "1011")),
        "list.py": f"maze = {[list(map(int, row)) for row in digits]}",
        "quoted.py": f"maze = {list(map(list, level.map.split()))}",
    }
    for name, text in texts.items():
        (folder / name).write_text(text, "utf-8")
    pixels = np.where(maze.grid.walls.reshape(side, side, 1), 0, [255] * 3)
    pygame.image.save(pygame.surfarray.make_surface(pixels), folder / "picture.png")
    np.save(folder / "array.npy", np.array([list(row) for row in digits]).astype(float))
    for name in (*texts, "picture.png", "array.npy"):
        report(f"open {name}", side, "", open_file, folder / name)


def main():
    print(f"{'job':28}{'side':>6}{'ms':>10}{'target ms':>12}")
    for side in (12, 300, 1024):
        time_edits(side)
    for side in (12, 1024):
        for kind in GENERATORS:
            report(f"generate {kind}", side, "1000", generate, kind, side, side, 0)
        with tempfile.TemporaryDirectory() as folder:
            time_imports(side, Path(folder))


if __name__ == "__main__":
    main()
