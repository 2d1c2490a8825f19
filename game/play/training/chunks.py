"""Long training in pieces, between which a caller can report progress or stop."""

import time
from collections.abc import Iterator

from game.play.training.run import UNLIMITED, Run

_CHUNK_SECONDS = 0.04


def in_chunks(run: Run, steps: int | None, episodes: int | None = None) -> Iterator[float]:
    """Train until either count has been added, yielding the share done now and then."""
    steps, episodes = (UNLIMITED if limit is None else limit for limit in (steps, episodes))
    last_step, last_episode, chunk = run.steps + steps, run.episodes + episodes, 1
    while run.steps < last_step and run.episodes < last_episode:
        began = time.perf_counter()
        run.advance(min(chunk, last_step - run.steps), last_episode - run.episodes)
        chunk = max(1, int(chunk * min(8, _CHUNK_SECONDS / (time.perf_counter() - began + 1e-6))))
        yield 1 - min((last_step - run.steps) / steps, (last_episode - run.episodes) / episodes)
