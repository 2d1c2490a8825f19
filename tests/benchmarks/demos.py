"""Times recording, seeking and export, and weighs demos."""

import multiprocessing
import random
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from game.files.demos.background import BackgroundWriter
from game.files.demos.reader import Demo
from game.files.demos.scripted import write_demo
from game.files.levels import built_in
from game.play.move_log import MoveLog
from game.play.session.charts import chart_of
from game.play.session.trainer import Trainer
from game.play.training.run import Run
from game.ui.export.order import Order, export
from game.worlds.finite.maze.generators import generate

RATE = 60  # frames a second
WATCHED, FAST = 0.2, 5000  # ticks a frame


def report(job, figure, target=""):
    print(f"{job:58}{figure:>22}   {target}")


def watching(level, ticks, seconds):
    """What Watch shows. Its curve is renewed ten times a second."""
    run, owed = Run(level), 0.0
    trainer = Trainer([run], MoveLog())
    for frame in range(seconds * RATE):
        before = trainer.moves.count
        whole, owed = divmod(owed + ticks, 1)
        if ticks > 2:
            run.advance(int(whole))
        elif whole:
            trainer.watch()
        if frame % 6 == 0:
            chart = chart_of([run], [], None)
        moves = trainer.moves.after(before)
        pace = 0.0 if ticks > 2 else 1 / (ticks * RATE)
        yield replace(trainer.present(), overlays=("values", "policy"), chart=chart, pace=pace, moves=moves)


def time_recording(folder, name, level, ticks):
    """On the frame loop, and in all threads together. Frames come in real time."""
    writer, costs = BackgroundWriter(lambda: folder / "timed.demo"), []
    snapshots = watching(level, ticks, 4)
    next(snapshots)
    began, own = time.process_time(), time.thread_time()
    for frame, snapshot in enumerate(snapshots):
        before = time.perf_counter()
        writer.see(frame / RATE, snapshot)
        costs.append(time.perf_counter() - before)
        time.sleep(1 / RATE)
    behind = (time.process_time() - began) - (time.thread_time() - own)
    writer.finish(4)
    writer.wait()
    report(
        f"recording {name}: mean, worst",
        f"{1e3 * np.mean(costs):.3f}, {1e3 * max(costs):.2f} ms",
        "mean < 1 ms",
    )
    report("  writing, off the frame loop", f"{1e3 * behind / len(costs):.2f} ms a frame")


def weigh(folder, name, level, ticks, target):
    path = write_demo(folder / "minute.demo", watching(level, ticks, 60), 1 / RATE)
    report(f"a minute of {name}", f"{path.stat().st_size / 1e6:.2f} MB", target)


def time_seeking(path):
    began = time.perf_counter()
    demo = Demo(path)
    report(
        f"opening 30 minutes ({path.stat().st_size / 1e6:.0f} MB)",
        f"{1e3 * (time.perf_counter() - began):.0f} ms",
    )
    rng, costs = random.Random(0), []
    for _ in range(200):
        began = time.perf_counter()
        demo.at(rng.uniform(0, demo.duration))
        costs.append(time.perf_counter() - began)
    report("seeking in it: mean, worst", f"{1e3 * np.mean(costs):.1f}, {1e3 * max(costs):.1f} ms", "< 100 ms")


def _export_and_measure(order):
    """In a fresh process, whose peak memory is then the export's."""
    began = time.perf_counter()
    export(order)
    seconds = time.perf_counter() - began
    try:
        import resource
    except ImportError:
        return seconds, "unknown"
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, f"{peak / (2**20 if sys.platform == 'darwin' else 2**10):.0f} MB"


def time_export(path, suffix, lengths, target):
    for seconds in lengths:
        order = Order(path, path.with_suffix(suffix), (1280, 720), end=seconds, force=True)
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            taken, memory = pool.apply(_export_and_measure, (order,))
        report(
            f"720p {suffix} of {seconds} s: times real time, peak memory",
            f"{seconds / taken:.1f}×, {memory}",
            target,
        )


def main():
    small, classroom = built_in("two-ways-round").level, generate("braided", 21, 21, 0)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        long = write_demo(folder / "long.demo", half_an_hour(small), 1 / RATE)
        time_export(long, ".mp4", (10, 60), "≥ 2×, flat")
        time_export(long, ".gif", (10, 30), "≥ 2×, flat")
        time_seeking(long)
        for name, level, target in (("6×12", small, "< 1 MB"), ("21×21", classroom, "< 1 MB")):
            weigh(folder, f"{name} at 12 steps a second", level, WATCHED, target)
            weigh(folder, f"{name} at full speed", level, FAST, target)
        weigh(folder, "101×101 at full speed", generate("braided", 101, 101, 0), FAST, "")
        time_recording(folder, "21×21 at 12 steps a second", classroom, WATCHED)
        time_recording(folder, "21×21 at full speed", classroom, FAST)
        time_recording(folder, "cart-pole in real time", built_in("cart-pole").level, 50 / RATE)
        time_recording(folder, "1023×1023 at full speed", generate("braided", 1023, 1023, 0), FAST)


def half_an_hour(level):
    for ticks in islice(cycle((FAST, WATCHED)), 60):
        yield from watching(level, ticks, 30)


if __name__ == "__main__":
    main()
