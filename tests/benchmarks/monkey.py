"""A long run of random input: `python -m tests.benchmarks.monkey [EVENTS] [SEED]`."""

import os
import sys
import tempfile
from collections import Counter
from contextlib import chdir
from pathlib import Path

_BOUT = 5000  # events between fresh starts


def main(events=200_000, seed=1):
    os.environ |= {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    from tests.monkey import rampage
    from tests.playing import Player

    seen = Counter()
    for bout in range(-(-events // _BOUT)):
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            os.environ["QARCADE_HOME"] = str(Path(folder) / "home")
            player = Player()
            seen += rampage(player, Path(folder), min(_BOUT, events - bout * _BOUT), seed * 1000 + bout)
            assert player.close() == []
        print(f"{seen.total():,} events, no exception", flush=True)
    print(", ".join(f"{scene} {count:,}" for scene, count in seen.most_common()))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
