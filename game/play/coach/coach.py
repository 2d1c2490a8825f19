"""Says in one sentence why learning is not working, and nothing when it is."""

from agents.exact.graph import Heartbeat
from agents.values.estimates import Estimates
from game.play.coach.advice import Advice, Trouble
from game.play.coach.analysis import analysis_of
from game.play.coach.flaws import flaw_of
from game.play.coach.impossible import impossible_value
from game.play.coach.prediction import prediction_advice
from game.play.coach.symptoms import Counts, Progress, exact_symptom, progress_of, sampled_symptom
from game.play.evaluation.measures import Optimum
from game.play.training.run import Run
from game.worlds.world import World

_CALM_VERDICTS = 8  # in a row, before advice is taken back


class Coach:
    """For one world under one discount. Making one may take a few exact solves; after that it is quick."""

    def __init__(
        self, world: World, gamma: float, best: Optimum | None, report: Heartbeat | None = None
    ) -> None:
        self._world, self._best, self._predicting = world, best, bool(world.level.agent.policy)
        problem = None if self._predicting else world.problem
        self._analysis = analysis_of(world.level, problem, gamma, best) if best and problem else None
        flaw = None if self._predicting else world.flaw()
        self._flaw: Advice | None = Advice(Trouble.IMPOSSIBLE, *flaw) if flaw else None
        if self._analysis and not self._flaw:
            self._flaw = flaw_of(self._analysis, report)

    def advise(
        self, progress: Progress, estimates: Estimates, greedy: float, report: Heartbeat | None = None
    ) -> Advice | None:
        """`greedy` is the return of the greedy policy of these estimates, unless the level gives a policy."""
        if progress.by_student and (advice := impossible_value(self._world, progress, estimates)):
            return advice
        if self._predicting and self._best and self._world.problem:
            return prediction_advice(self._world.problem, self._best, progress, estimates)
        if self._flaw:
            return self._flaw
        if self._analysis:
            return exact_symptom(self._analysis, progress, estimates, greedy, report)
        if estimates.diverged:  # tiles share their weights, so updates can feed on each other
            facts = "The values have diverged, growing past any number"
            return Advice(Trouble.DIVERGED, facts, "lower α or γ, and start the agent again")
        return sampled_symptom(self._world, progress, greedy)


class SteadyAdvice:
    """Keeps one sentence up for long enough to be read, though the measurements behind it are noisy."""

    def __init__(self) -> None:
        self._shown: Advice | None = None
        self._shown_at = self._calm = 0
        self._calm_needed = _CALM_VERDICTS

    def after(self, advice: Advice | None, steps: int) -> str | None:
        """What to show, given the latest verdict's advice and the steps that it covers."""
        shown = self._shown
        if shown and advice and advice.trouble is shown.trouble:
            self._calm = 0
            if steps >= 2 * self._shown_at:  # its numbers have grown stale
                self._show(advice, steps)
        elif shown is None or shown.trouble is Trouble.NEVER_REACHED:  # one arrival disproves that
            self._show(advice, steps)
        else:
            self._calm += 1
            if self._calm >= self._calm_needed:
                self._calm_needed *= 4  # a trouble that comes back is there to stay
                self._show(advice, steps)
        return self._shown.sentence if self._shown else None

    def _show(self, advice: Advice | None, steps: int) -> None:
        self._shown, self._shown_at, self._calm = advice, steps, 0


def advice_on(run: Run, best: Optimum | None, greedy: float, since: Counts) -> Advice | None:
    """The verdict on a run that has ended, about what it has done since it had these counts."""
    progress = progress_of(run, since)._replace(ended=True)
    return Coach(run.world, run.gamma, best).advise(progress, run.estimates(), greedy)
