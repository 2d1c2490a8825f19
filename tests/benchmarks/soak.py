"""Memory at full speed while recording, on Linux: `python -m tests.benchmarks.soak [MINUTES]`."""

import os
import sys
import tempfile
import time
from pathlib import Path

_LEVELS = ("two-ways-round", "labyrinth", "cart-pole")


def _megabytes():
    return int(Path("/proc/self/status").read_text().split("VmRSS:")[1].split()[0]) / 1024


def main(minutes=30):
    os.environ |= {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    from tests.playing import Player

    with tempfile.TemporaryDirectory() as folder:
        os.environ["QARCADE_HOME"] = folder
        player = Player((1920, 1080))
        documents = [player.open(name, paused=False) for name in _LEVELS]
        player.press("f9")
        for minute in range(1, minutes + 1):
            for document in documents:
                player.app.go.watch(document)
                document.live.pacer.chosen, end = float("inf"), time.monotonic() + 60 / len(documents)
                while time.monotonic() < end:
                    player.frames()
            recorded = sum(path.stat().st_size for path in Path(folder).glob("demos/*")) / 2**20
            steps = sum(document.live.run.steps for document in documents)
            print(f"minute {minute}: {_megabytes():.0f} MB in memory,", end=" ")
            print(f"{recorded:.1f} MB recorded, {steps:,} steps", flush=True)
        assert player.close() == []


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
