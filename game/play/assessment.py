"""How well a finished run has learned, as far as that can be worked out."""

from typing import NamedTuple

from agents.errors import InputError
from game.play.advice import Advice
from game.play.coach import advice_on
from game.play.judge import Report, greedy_return, optimum
from game.play.run import Run
from game.play.symptoms import Counts


class Assessment(NamedTuple):
    greedy: float | None = None  # the greedy policy's return
    optimal: float | None = None
    advice: Advice | None = None
    obstacle: str | None = None  # why something is missing


def assess(run: Run, since: Counts, report: Report = None) -> Assessment:
    """A level can be trained on and yet be beyond the solver, which must not cost what is known."""
    found = Assessment()
    try:
        greedy = greedy_return(run.world, run.beliefs(), run.gamma, run.seed, report=report)
        found = found._replace(greedy=greedy)
        best = optimum(run.world, run.gamma, report)
        found = found._replace(optimal=best.start_value if best else None)
        return found._replace(advice=advice_on(run, best, greedy, since))
    except InputError as error:
        return found._replace(obstacle=str(error))
    except MemoryError:
        return found._replace(obstacle="there is not enough free memory to solve the level")
