"""How soon default Q-learning comes within 2% of the optimum on chess and the traffic lights, by seed."""

import sys
import time

from game.files.levels import built_in
from game.play.evaluation.measures import greedy_return, optimum
from game.play.training.run import Run


def steps_needed(level, seed):
    """With the CPU seconds that they took, or None if the budget was not enough."""
    run, seconds = Run(level, seed), 0.0
    run.prepare()
    best = optimum(run.world, run.gamma).start_value
    while run.steps < run.tuning.budget:
        began = time.process_time()
        run.advance(run.tuning.budget // 30)
        seconds += time.process_time() - began
        if greedy_return(run.world, run.estimates(), run.gamma, seed) >= best - 0.02 * abs(best):
            return run.steps, round(seconds, 2)
    return None


if __name__ == "__main__":
    chess = built_in("chess").level
    levels = {
        "traffic-lights": built_in("traffic-lights").level,
        "chess": chess,
        "chess, random defence": chess.replace(defence="random"),
    }
    for name in sys.argv[1:] or levels:
        print(name, [steps_needed(levels[name], seed) for seed in range(8)], flush=True)
