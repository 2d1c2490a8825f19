"""For each puzzle of the campaign, or those named: how many answers win, and whether luck decides."""

import random
import sys
import time

import msgspec

from game.files.campaign import built_in_puzzle, chapters, puzzle_names
from game.play.puzzles.attempt import Attempt
from game.play.puzzles.verdict import judge, solves
from tests.puzzle_answers import answered, at_random, stored, with_dials

SAMPLE, OTHER_SEEDS = 500, (100, 200, 300)


def as_stored(puzzle, answers, seed):
    """Whether the stored answer wins, and the obvious ones lose, under other luck."""
    puzzle = puzzle.replace(puzzle=msgspec.structs.replace(puzzle.puzzle, seed=seed))
    tried = (answers["wins"], {}, answers["tempting"])
    return [solves(answered(puzzle, **answer)) for answer in tried] == [True, False, False]


def main(names):
    failed = False
    for name in names or puzzle_names():
        puzzle, answers, rng = built_in_puzzle(name), stored()[name], random.Random(1)
        blank, won = Attempt.begin(puzzle), answered(puzzle, **answers["wins"])
        listed = blank.dials and not blank.table.place
        tried = list(with_dials(blank)) if listed else [at_random(blank, rng) for _ in range(SAMPLE)]
        distinct = {repr(attempt.level): attempt for attempt in tried}
        winning = {key for key, attempt in distinct.items() if solves(attempt)}
        wins, began = sum(repr(attempt.level) in winning for attempt in tried), time.process_time()
        verdict = judge(won)
        seconds = time.process_time() - began
        seeds = OTHER_SEEDS if puzzle.puzzle.steps else ()
        steady = sum(as_stored(puzzle, answers, seed) for seed in seeds)
        print(
            f"{name:18} {wins:3} of {len(tried):3} answers win; the stored one has a share of "
            f"{verdict.share:.2f}, judged in {seconds:.2f} s"
            + f"; it holds for {steady} of {len(seeds)} other seeds"
            * bool(seeds),
            flush=True,
        )
        failed |= not verdict.solved or (wins >= len(tried) / 10 and name not in chapters()[0].puzzles)
    return int(failed)


if __name__ == "__main__":
    raise SystemExit(main(sys.argv[1:]))
