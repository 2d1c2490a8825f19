"""Whether an answer solves its puzzle. It depends on the two levels alone, and never on the clock."""

import math
from dataclasses import dataclass, field
from statistics import fmean

import numpy as np

from agents.exact.graph import Heartbeat
from agents.values.estimates import Estimates
from game.play.coach.advice import counted
from game.play.evaluation.measures import from_start
from game.play.puzzles.attempt import Attempt
from game.play.puzzles.changes import rebuilt
from game.play.puzzles.explanation import comparison, misjudgement, story_of, story_of_search, wanted
from game.play.puzzles.goal import ROUNDING, Goal, Walk
from game.play.puzzles.guesses import right_guesses
from game.play.puzzles.learning import Audience, seeds_of
from game.play.puzzles.routes import problem_of
from game.play.puzzles.trials import Trial, obedient_value, optimal_trial, trials_of
from game.worlds.level import Level
from game.worlds.puzzle import Puzzle

_PARS = ("tiles", "moves", "steps")


@dataclass(frozen=True)
class Verdict:
    solved: bool
    feedback: tuple[str, ...]  # sentences
    medals: tuple[str, ...] = ()  # some of `medals_of`
    share: float = 0.0  # of episodes that succeed
    spent: dict[str, float] = field(default_factory=dict)  # to set beside par
    walks: tuple[Walk, ...] = ()  # the telling one first; none if the answer broke the rules
    seed: int = 0  # of the run that took those walks
    estimates: Estimates | None = None  # what it then believed
    right_guesses: tuple[str, ...] = ()


def medals_of(table: Puzzle) -> tuple[str, ...]:
    """All that can be won."""
    return ("solved", *(name for name in _PARS if getattr(table.par, name) is not None))


def check_answer(puzzle: Level, answer: Level, report: Heartbeat | None = None) -> Verdict:
    """For an answer from outside. Raises InputError only if the puzzle itself is unsound."""
    attempt, faults = rebuilt(puzzle, answer)
    return Verdict(False, tuple(faults)) if faults else judge(attempt, report)


def solves(attempt: Attempt) -> bool:
    """As `judge` would say, without the walks and the words. It gives up as soon as the rest cannot help."""
    table, trials, missed = attempt.table, [], 0.0
    for trial in trials_of(attempt):
        trials.append(trial)
        missed += trial.share if table.fool else 1 - trial.share
        if not table.guess and missed / len(seeds_of(attempt)) > 1 - table.share + 2 * ROUNDING:
            return False
    return _objection(attempt, trials, None) is None


def judge(attempt: Attempt, report: Heartbeat | None = None, audience: Audience | None = None) -> Verdict:
    """`report` is called now and then, and may raise to cancel. `audience` sees practice with physics."""
    table, trials = attempt.table, list(trials_of(attempt, report, audience))
    objection, share = _objection(attempt, trials, report), fmean(trial.share for trial in trials)
    succeeding = share > 1 - table.share + ROUNDING if table.fool else share >= table.share - ROUNDING
    if table.guess:
        succeeding = share >= 0.5
    trial = _typical(attempt, trials, succeeding)
    walks, spent = trial.walks(succeeding), _spent(attempt, trials)
    feedback = story_of(attempt, walks[0])
    if table.guess == "search":
        feedback = [story_of_search(attempt, trial.seed), "Then it practised.", *feedback]
    if table.play == "teach" and table.steps and not succeeding and _showed_a_success(attempt):
        feedback.append("You had shown it better, but practice changed its mind.")
    late = not (walks[0].succeeded or walks[0].ended) and walks[0].spoilt_at is None
    if late and table.within and table.steps and trial.prospects:
        needs = trial.prospects.steps
        feedback.append(f"It needs about {counted(round(needs), 'step')}." if needs else "It never would.")
    if trial.finds is not None and trial.finds < 1 and not succeeding:
        feedback.append(f"It never found {wanted(attempt)} while it learned.")
    elif late and table.steps and not (table.fool or trial.prospects is None or trial.prospects.steps):
        feedback += _delusion(attempt, trial, report)
    if objection is not None and table.steps is None and not (table.play or table.guess or table.keep):
        feedback += _temptation(attempt, trial, report)
    feedback += [objection] if objection else []
    pars = {name: getattr(table.par, name) for name in medals_of(table)[1:]}
    met = [name for name, par in pars.items() if spent.get(name, math.inf) <= par + ROUNDING]
    medals = ("solved", *met) if objection is None else ()
    guesses = right_guesses(attempt, trials[0])
    return Verdict(
        bool(medals), tuple(feedback), medals, share, spent, walks, trial.seed, trial.estimates, guesses
    )


def _showed_a_success(attempt: Attempt) -> bool:
    goal, route = Goal(attempt.world, attempt.table), attempt.route
    return any(goal.walk_of(episode, route.state).succeeded for episode in route.episodes)


def _objection(attempt: Attempt, trials: list[Trial], report: Heartbeat | None) -> str | None:
    """None if the puzzle is solved. It is empty where the walk says it all."""
    table, share = attempt.table, fmean(trial.share for trial in trials)
    if table.guess:
        right, guess = right_guesses(attempt, trials[0]), attempt.answer.guess
        mine = f"You guessed “{guess}”" if guess else "You made no guess"
        return None if guess in right else f"{mine}, and the answer was “{right[0]}”."
    if table.fool:
        if optimal_trial(attempt, report).share < table.share - ROUNDING:
            return "That is no fair trick: even a creature that knew everything would fail here."
        if 1 - share >= table.share - ROUNDING:
            return None
        return _short(table, len(trials), "is fooled", 1 - share) if share < 1 else "It was not fooled."
    if share < table.share - ROUNDING:
        return _short(table, len(trials), "succeeds", share) if share > ROUNDING else ""
    if table.falls is not None and (falls := fmean(trial.falls for trial in trials)) > table.falls + ROUNDING:
        times = counted(math.ceil(falls), "time") + " on average" * (len(trials) > 1)
        return f"But while it learned it fell {times}, and the limit is {table.falls:g}."
    return None


def _short(table: Puzzle, runs: int, what: str, share: float) -> str:
    """Rounded down, so that a near miss never reads as enough."""
    who = f"Trained afresh {runs} times, it" if runs > 1 else "It"
    percent = math.floor(share * 100 + ROUNDING) or "under 1"
    return f"{who} {what} {percent}% of the time, and you need {100 * table.share:.6g}%."


def _temptation(attempt: Attempt, trial: Trial, report: Heartbeat | None) -> list[str]:
    """How far the rewards are from making the optimal policy obey, so that a player can get warmer."""
    if not trial.estimates or (obedient := obedient_value(attempt, report)) is None:
        return []
    return comparison(_expected(attempt, trial.estimates), obedient)


def _delusion(attempt: Attempt, trial: Trial, report: Heartbeat | None) -> list[str]:
    """How far its beliefs are from the truth, and to which side."""
    believed, true = trial.estimates, optimal_trial(attempt, report).estimates
    return misjudgement(_expected(attempt, believed), _expected(attempt, true)) if believed and true else []


def _expected(attempt: Attempt, estimates: Estimates) -> float:
    problem = problem_of(attempt.world)
    return from_start(problem, np.where(problem.standing, estimates.values(), 0.0))


def _typical(attempt: Attempt, trials: list[Trial], succeeding: bool) -> Trial:
    """The run to show: one that did as the verdict says."""
    if attempt.table.guess:
        return trials[0]
    best = (max if succeeding else min)(round(trial.share, 2) for trial in trials)
    falls = fmean(trial.falls for trial in trials) if attempt.table.falls is not None else None
    alike = [trial for trial in trials if round(trial.share, 2) == best]
    return min(alike, key=lambda trial: 0 if falls is None else abs(trial.falls - falls))


def _spent(attempt: Attempt, trials: list[Trial]) -> dict[str, float]:
    table, answer = attempt.table, attempt.answer
    spent: dict[str, float] = {"tiles": len(attempt.placed)} if table.place else {}
    if table.play == "walk":
        spent["moves"] = spent["steps"] = len(trials[0].walks(True)[0].moves)
    elif table.play:
        spent["moves"] = len(answer.moves) + len(answer.arrows)
    lengths = [trial.prospects.steps for trial in trials if trial.prospects and trial.prospects.steps]
    return spent | ({"steps": fmean(lengths)} if lengths else {})
