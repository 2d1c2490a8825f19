"""Marks a class of 100, five of them endless, and then each right solution on many seeds.

python -m tests.benchmarks.marking [SEEDS]

With 0 seeds, it only marks the class.
"""

import json
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from pathlib import Path

from game.files.own_code import OwnCode
from game.files.solutions import solution_in
from game.play.exercises.catalogue import EXERCISES, check
from tests.commands import start
from tests.solutions import MISTAKES, RIGHT, spoilt

TASK = "q-learning"
ENDLESS = [
    "while True: pass",
    "import itertools\nsum(itertools.count())",
    *(spoilt(TASK, ("", line, f"while True: {line}")) for line in ("future = 0", "top = max", "row = list")),
]


def mark_a_class(folder):
    finite = [*RIGHT[TASK], *(spoilt(TASK, mistake) for mistake in MISTAKES[TASK])]
    codes = list(islice(cycle(finite), 95))
    for number, code in enumerate([*codes, *ENDLESS]):
        (folder / f"{number:03}.py").write_text(code, "utf-8")
    began = time.perf_counter()
    results = json.loads(start("check", TASK, folder, "--json").communicate()[0])["results"]
    assert [each["passed"] for each in results] == [code in RIGHT[TASK] for code in [*codes, *ENDLESS]]
    assert all("too long" in each["feedback"][0] for each in results[95:])
    print(f"100 submissions, 5 of them endless: {time.perf_counter() - began:.1f} s")


def failures(path, name, seeds):
    """The first style has four seeds in five, since some of the others are slow."""
    codes = [OwnCode(path.with_stem(f"{name}{style}")) for style in range(len(RIGHT[name]))]
    results = {
        seed: check(
            EXERCISES[name], solution_in(codes[0 if seed % 5 else 1 + seed // 5 % (len(codes) - 1)]), seed
        )
        for seed in range(seeds)
    }
    return {seed: result.feedback for seed, result in results.items() if not result.passed}


def main(seeds=1000):
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor() as pool:
        mark_a_class(folder := Path(scratch))
        for name, styles in RIGHT.items():
            for style, code in enumerate(styles):
                (folder / f"{name}{style}.py").write_text(code, "utf-8")
        jobs = {name: pool.submit(failures, folder / "any.py", name, seeds) for name in EXERCISES if seeds}
        for name, job in jobs.items():
            print(
                f"{name}: passed on {seeds - len(job.result())} of {seeds} seeds",
                job.result() or "",
                flush=True,
            )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
