"""Times each command in docs/experiments.md, start-up and figure included.

python -m tests.benchmarks.figures [WORD]

With a WORD, only those that hold it.
"""

import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[2]


def seconds(words, folder):
    """On the clock, and of the processor."""
    began, used = time.perf_counter(), sum(psutil.Process().cpu_times()[2:4])
    subprocess.run([sys.executable, ROOT / "main.py", *words], cwd=folder, capture_output=True, check=True)
    return time.perf_counter() - began, sum(psutil.Process().cpu_times()[2:4]) - used


def main(word=""):
    manual = (ROOT / "docs" / "experiments.md").read_text("utf-8").replace("\\\n", "")
    for command in re.findall(r"^qarcade (compare .*)", manual, re.MULTILINE):
        if word in command:
            with tempfile.TemporaryDirectory() as folder:
                words = command.split()
                seconds([*words, "--seeds", "1", "--episodes", "1"], folder)  # to compile
                clock, processor = seconds(words, folder)
            print(f"{words[1]:18} {words[-1]:16} {clock:5.1f} s, {processor:5.1f} s of CPU", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
