"""Signs that an agent's settings keep it from learning what could be learned."""

from typing import NamedTuple

import numpy as np

from agents.catalogue import Settings
from agents.exact.graph import Heartbeat
from agents.support.arrays import row_max
from agents.support.declare import knobs
from agents.support.schedule import Tuning
from agents.values.estimates import Estimates, softmax
from game.play.coach.advice import Advice, Trouble, counted, figure
from game.play.coach.analysis import Analysis
from game.play.coach.flaws import short_sighted
from game.play.evaluation.measures import chance_of, greedy_policy, start_value
from game.play.training.run import Run
from game.worlds.world import World

Counts = tuple[int, int, int]  # steps, episodes and terminated episodes
# Shares of the level's training budget that must pass before a symptom counts.
_PATIENCE, _LONG_PATIENCE, _PHYSICAL_PATIENCE = 0.1, 0.5, 0.8
_WHOLE_BUDGET = 0.95
_LOW_EPSILON, _HIGH_ALPHA = 0.2, 0.2
_PLENTY = 0.5  # of random moves, or of random starts
_FEW_TRIES = 5
_LEAST_EPSILON = 0.005
_ROUNDING = 1e-12  # of a chance
_LAST_RESORT = "train for longer, or try another method"
_FAINT = 0.01  # the share of its worth below which a goal is hard to see


class Progress(NamedTuple):
    """A run's numbers at one moment. Counts start at its last change."""

    steps: int
    terminated: int
    gamma: float
    epsilon: float | None  # None if the agent explores in some other way
    alpha: float | None  # None unless it is held constant
    random_starts: float
    episode_limit: int
    tuning: Tuning
    on_policy: bool
    bonus: tuple[str, float] | None  # the title and the value of that setting, unless it is 0
    resumed: bool  # it had taken steps before these
    by_student: bool = False
    ended: bool = False  # no more training will follow

    def waited(self, share: float) -> bool:
        return self.steps >= share * self.tuning.budget


def counts_of(run: Run) -> Counts:
    return run.steps, run.episodes, int(run.episode_log.totals.terminated)


def progress_of(run: Run, since: Counts) -> Progress:
    steps, _, terminated = (now - then for now, then in zip(counts_of(run), since, strict=True))
    settings, method = run.settings, run.method
    # A bonus makes the greedy policy itself explore, and a student's agent need not read the settings.
    added = float(getattr(settings, method.bonus)) if method.bonus else 0.0
    bonus = (knobs(Settings)[method.bonus].title, added) if added else None
    ordinary = not (method.by_student or bonus)
    held = not settings.alpha_fade and settings.alpha_decay == 1
    return Progress(
        steps,
        terminated,
        run.gamma,
        float(settings.epsilon) if ordinary and not method.stochastic else None,
        float(settings.alpha) if ordinary and held else None,
        float(settings.random_starts),
        int(settings.episode_limit),
        run.tuning,
        method.on_policy,
        bonus,
        since[0] > 0,
        method.by_student,
    )


def exact_symptom(
    analysis: Analysis,
    progress: Progress,
    estimates: Estimates,
    greedy: float,
    report: Heartbeat | None = None,
) -> Advice | None:
    patient = progress.waited(_PATIENCE)
    if patient and (
        advice := _never_reached(analysis, progress, estimates)
        or _lost(analysis, progress, estimates, report)
    ):
        return advice
    if not ((patient or progress.ended) and analysis.falls_short(greedy)):
        return None
    returns = f"a return of {figure(greedy)} where {figure(analysis.best.start_value)} is possible"
    if not patient:
        return _never_reached(analysis, progress, estimates) or _plain_shortfall(progress, returns)
    advice = (
        _unexplored(analysis, progress, estimates, returns)
        or _in_no_hurry(analysis, estimates, returns, report)
        or _shaken(analysis, progress, returns)
    )
    if advice or not (progress.ended or progress.waited(_WHOLE_BUDGET)):
        return advice
    return (
        _curious(progress, returns)
        or _circling(analysis, progress, estimates, returns, report)
        or _cautious(analysis, progress, estimates, returns, report)
        or _plain_shortfall(progress, returns)
    )


def _never_reached(analysis: Analysis, progress: Progress, estimates: Estimates) -> Advice | None:
    mdp, distance = analysis.problem.mdp, analysis.distance
    if distance is None or not progress.steps:
        return None
    states, actions = analysis.goal_pairs
    tried = estimates.tries(states)[np.arange(len(states)), actions].any()
    # A move that could have reached the goal may have slipped, but then no prize has left its mark.
    unmarked = (
        progress.epsilon is not None
        and (mdp.reward[analysis.prizes] > 0).all()
        and not estimates.values(states).any()
    )
    if tried and not unmarked and (progress.terminated or not mdp.ended[analysis.prizes].all()):
        return None
    facts = f"The goal, {counted(distance, 'move')} away, was never reached in {progress.steps:,} steps"
    if progress.episode_limit < 2 * distance:
        facts += f", and episodes are cut off after {progress.episode_limit:,}"
        return Advice(Trouble.NEVER_REACHED, facts, f"raise the level's episode_limit to {20 * distance:,}")
    return Advice(Trouble.NEVER_REACHED, facts, _explore_more(progress))


def _lost(
    analysis: Analysis, progress: Progress, estimates: Estimates, report: Heartbeat | None
) -> Advice | None:
    """The goal is faint, and the agent does not head for it. Returns under so low a γ would not show that."""
    faint = analysis.gamma ** (analysis.distance or 0) < _FAINT
    if not (faint and analysis.has_exit and progress.waited(_LONG_PATIENCE)):
        return None
    hurry = 1 - 1 / (4 * (analysis.distance or 1))  # a straight walk scores 0.78
    arrival = chance_of(analysis.problem, greedy_policy(estimates), analysis.prizes, report, hurry)
    return short_sighted(analysis) if arrival < 0.25 else None


def _unexplored(analysis: Analysis, progress: Progress, estimates: Estimates, returns: str) -> Advice | None:
    """An on-policy method that has tried the best route, and prefers a safer one, shows no such gap."""
    if progress.epsilon is None or min(progress.epsilon, progress.random_starts) >= _PLENTY:
        return None
    pairs = np.count_nonzero(analysis.problem.mdp.layout.size)
    if progress.random_starts >= _PLENTY and progress.steps < 5 * _FEW_TRIES * pairs:
        return None  # in so large a world, most moves are hardly tried yet
    practised = analysis.best_moves & (estimates.tries(analysis.route) >= _FEW_TRIES)
    neglected = int(np.count_nonzero(~practised.any(axis=1)))
    if not neglected:
        return None
    fault = "ended too soon" if progress.epsilon <= _LOW_EPSILON else "stays too near the start"
    facts = (
        f"Exploration {fault}, with ε at {progress.epsilon:.2f} and {neglected:,} of the best route's "
        f"{counted(len(analysis.route), 'move')} hardly tried, leaving {returns}"
    )
    return Advice(Trouble.STOPPED_EXPLORING, facts, _explore_more(progress))


def _in_no_hurry(
    analysis: Analysis, estimates: Estimates, returns: str, report: Heartbeat | None
) -> Advice | None:
    """Going round in circles ties with the best move, so the slightest error in Q decides between them."""
    if analysis.gamma < 1 or analysis.knob("step_reward") != 0 or not analysis.has_exit:
        return None
    if chance_of(analysis.problem, greedy_policy(estimates), analysis.problem.mdp.ended, report) >= 0.5:
        return None
    facts = f"With γ = 1 and free steps, never ending looks as good as finishing, leaving {returns}"
    return Advice(Trouble.ENDLESS_PAYS, facts, f"lower Discount γ to {figure(analysis.patient_gamma, 9)}")


def _shaken(analysis: Analysis, progress: Progress, returns: str) -> Advice | None:
    """A constant α leaves √(α / (2 − α)) of the target's spread in Q, which can hide the best move."""
    if progress.alpha is None or progress.alpha < _HIGH_ALPHA:
        return None
    jitter = analysis.spread * np.sqrt(progress.alpha / (2 - progress.alpha))
    if not (2 * jitter > analysis.lead).any():
        return None
    facts = (
        f"α = {figure(progress.alpha)} is too high when {analysis.level.randomness}, "
        f"so luck keeps changing the greedy moves, leaving {returns}"
    )
    return Advice(Trouble.ALPHA_TOO_HIGH, facts, "lower Learning rate α to 0.02")


def _curious(progress: Progress, returns: str) -> Advice | None:
    if not progress.bonus:
        return None
    title, value = progress.bonus
    facts = (
        f"The values include the {title} of {figure(value)}, "
        f"which draws even the greedy policy to moves not tried for a while, leaving {returns}"
    )
    return Advice(Trouble.CURIOUS, facts, f"lower {title} to 0")


def _circling(
    analysis: Analysis, progress: Progress, estimates: Estimates, returns: str, report: Heartbeat | None
) -> Advice | None:
    """One turned arrow can close a loop, and at γ = 1 the least chance of entering one costs everything."""
    if not (analysis.has_exit and progress.waited(_WHOLE_BUDGET)):
        return None
    endless = 1 - chance_of(analysis.problem, greedy_policy(estimates), analysis.problem.mdp.ended, report)
    if endless < _ROUNDING:
        return None
    circles = f"goes round in circles in {figure(100 * endless)}% of episodes, leaving {returns}"
    # Random moves shake an on-policy target as slips do.
    if progress.on_policy and progress.epsilon and (alpha := progress.alpha or 0) >= _HIGH_ALPHA:
        cause = f"α = {figure(alpha)} is too high for a method that learns from its own random moves"
        return Advice(Trouble.ALPHA_TOO_HIGH, f"{cause}, so it {circles}", "lower Learning rate α to 0.02")
    return Advice(Trouble.UNEXPLAINED, f"The greedy policy {circles}", _LAST_RESORT)


def _cautious(
    analysis: Analysis, progress: Progress, estimates: Estimates, returns: str, report: Heartbeat | None
) -> Advice | None:
    """Blamed only if, with this much exploration, its way really does earn more than the best one."""
    if not progress.on_policy:
        return None
    epsilon = progress.epsilon
    if epsilon is not None and epsilon < _LEAST_EPSILON:
        facts = f"With ε at {figure(epsilon)} this method keeps to the way that it knows, leaving {returns}"
        return Advice(
            Trouble.STOPPED_EXPLORING, facts, "choose Q-learning, which finds the best way while it explores"
        )
    if epsilon is None:  # the ε that would leave the greedy move as often as the actor does
        policy = softmax(estimates.q[analysis.route])
        epsilon = float(1 - row_max(policy).mean()) / (1 - 1 / policy.shape[1])
    at_random = analysis.problem.mdp.random_policy()
    its_own, the_best = (
        start_value(analysis.problem, analysis.gamma, (1 - epsilon) * greedy + epsilon * at_random, report)
        for greedy in (greedy_policy(estimates), analysis.best_policy)
    )
    if its_own <= the_best:
        return None
    facts = (
        f"This method learns what is best while {epsilon:.0%} of its moves are random, "
        f"which here is a more careful way, with {returns}"
    )
    return Advice(Trouble.CAUTIOUS, facts, "choose Q-learning for the way that is best without them")


def _plain_shortfall(progress: Progress, returns: str) -> Advice:
    steps = counted(progress.steps, "more step" if progress.resumed else "step")
    facts, budget = f"After {steps} the greedy policy has {returns}", progress.tuning.budget
    if not progress.waited(_WHOLE_BUDGET):
        return Advice(
            Trouble.TOO_FEW_STEPS, facts, f"train for longer, since {budget:,} steps are usual here"
        )
    return Advice(Trouble.UNEXPLAINED, f"{facts}, for no clear cause", _LAST_RESORT)


def _explore_more(progress: Progress) -> str:
    timid = progress.epsilon is not None and progress.epsilon < _PLENTY
    if progress.random_starts >= _PLENTY:
        return "raise Exploration ε to 0.5" if timid else "give it more steps"
    return "raise Random starts to 0.8" + " and Exploration ε to 0.5" * timid


def sampled_symptom(world: World, progress: Progress, greedy: float) -> Advice | None:
    """With no exact optimum, a setting is blamed only if it is far from one that is known to work."""
    best = world.best_return
    if best is None:
        return None
    hasty = progress.terminated * progress.episode_limit > 1.5 * progress.steps
    if hasty and progress.waited(_PHYSICAL_PATIENCE) and (temptation := world.temptation()):
        return Advice(Trouble.PIT_PAYS, *temptation)
    if greedy >= world.good_return:
        return None
    returns = f"a return of {figure(greedy)} {'out of' if best > 0 else 'against a bound of'} {figure(best)}"
    advice = _far_from_usual(world, progress, returns) if progress.waited(_PHYSICAL_PATIENCE) else None
    finished = progress.ended or progress.waited(_WHOLE_BUDGET)
    return advice or (_plain_shortfall(progress, returns) if finished else None)


def _far_from_usual(world: World, progress: Progress, returns: str) -> Advice | None:
    tuning, returns = progress.tuning, f"{returns} after {progress.steps:,} steps"
    if 1 - progress.gamma > 3 * (1 - tuning.gamma):
        seconds = figure((world.step_seconds or 1) / (1 - progress.gamma), 2)
        facts = f"γ = {figure(progress.gamma)} is too low, seeing only {seconds} s ahead, for {returns}"
        return Advice(Trouble.SHORT_SIGHTED, facts, f"raise Discount γ to {figure(tuning.gamma)}")
    if progress.alpha is not None and progress.alpha > tuning.alpha:
        facts = f"α = {figure(progress.alpha)} is too high for values to settle, and leaves {returns}"
        return Advice(Trouble.ALPHA_TOO_HIGH, facts, "switch on Automatic ε and α")
    if progress.epsilon is not None and progress.epsilon < tuning.epsilon_floor / 2:
        facts = f"Exploration ended too soon, with ε at {progress.epsilon:.2f}, leaving {returns}"
        return Advice(Trouble.STOPPED_EXPLORING, facts, "switch on Automatic ε and α")
    return Advice(Trouble.DROWNED, *obstacle) if (obstacle := world.obstacle()) else None
