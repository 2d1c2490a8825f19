"""A long run of random input: `python -m tests.benchmarks.monkey [EVENTS] [SEED] [FIRST BOUT]`.

It fails on any exception, and if a run of 30,000 events or more misses a screen. A replay sends the same
events to the same places, but threads may finish at other moments, so a race can take several tries.
"""

import faulthandler
import gc
import os
import random
import sys
import tempfile
import time
import traceback
from collections import Counter
from contextlib import chdir
from pathlib import Path

_VISITS, _EVENTS = 20, 80  # a bout has a fresh game and user's folder, and so many visits of so many events
_ENOUGH = 30_000  # events to reach every screen
_HUNG = 900  # seconds for a bout


def _bout(seed, bout, folder):
    """Returns where its events landed, and what went wrong."""
    from tests.monkey import Monkey
    from tests.playing import Player

    os.environ["QARCADE_HOME"] = str(folder / "home")
    player, failure = Player((1024, 600)), ""
    monkey = Monkey(player, folder, f"{seed} {bout}")
    visits = monkey.all_visits()
    tour, place = divmod(bout, -(-len(visits) // _VISITS))
    random.Random(f"{seed} {tour}").shuffle(visits)
    try:
        monkey.rampage(visits[place * _VISITS :][:_VISITS], _EVENTS, exports=int(bout % 10 == 0))
    except Exception:
        failure = "\n".join([*monkey.trail, traceback.format_exc()])
    return monkey.seen, failure + "".join("".join(traceback.format_exception(e)) for e in player.close())


def main(events=200_000, seed=1, bout=0):
    os.environ |= {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    from tests.monkey import everywhere

    gc.set_threshold(100_000)
    seen, failures = Counter(), Counter()
    while seen["events"] < events:
        faulthandler.dump_traceback_later(_HUNG, exit=True)
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            landed, failure = _bout(seed, bout, Path(folder).resolve())
        seen += landed
        if failure:
            failures[cause := failure.splitlines()[-1]] += 1
            print(failure.rstrip() if failures[cause] == 1 else cause)
            print(f"To replay it: python -m tests.benchmarks.monkey 1 {seed} {bout}")
        print(
            f"{seen['events']:,} events, {failures.total()} failures, {time.process_time():.0f} CPU s",
            flush=True,
        )
        bout += 1
    print(", ".join(f"{place} {count:,}" for place, count in seen.most_common()))
    missed = sorted(everywhere() - seen.keys())
    print(f"never reached: {', '.join(missed) or 'nothing'}")
    return int(bool(failures or (missed and events >= _ENOUGH)))


if __name__ == "__main__":
    raise SystemExit(main(*map(int, sys.argv[1:])))
