"""Faults in a level's own rules, which no amount of learning can make up for."""

import numpy as np

from agents.exact.graph import Heartbeat
from game.play.coach.advice import Advice, Trouble, counted, figure
from game.play.coach.analysis import Analysis
from game.play.evaluation.measures import Optimum, chance_of, computed_estimates, greedy_policy, optimum
from game.worlds.catalogue import world_of
from game.worlds.level import Level
from game.worlds.problem import Problem

_HOPELESS = 0.01  # a chance of reaching the goal


def flaw_of(analysis: Analysis, report: Heartbeat | None = None) -> Advice | None:
    if not analysis.problem.aims_at_goals and np.isinf(best := analysis.best.start_value):
        facts = f"With γ = 1 the best policy's {'rewards' if best > 0 else 'costs'} add up without limit"
        return Advice(Trouble.ENDLESS_PAYS, facts, "lower Discount γ to 0.9, then make the agent forget")
    if analysis.distance is None or not analysis.has_exit:
        return None
    if analysis.best.start_value == np.inf:
        return _unbounded(analysis)
    success = _success(analysis.problem, analysis.best, report)
    return _goal_shunned(analysis, success, report) if success < 0.5 else None


def short_sighted(analysis: Analysis) -> Advice:
    distance = analysis.distance or 1
    worth = 100 * analysis.gamma ** (distance - 1)
    share = f"only {figure(worth, 2)}%" if worth >= 0.01 else "less than 0.01%"
    facts = (
        f"γ = {figure(analysis.gamma, 6)} is too low to see the goal, "
        f"which is {counted(distance, 'move')} from the start and keeps {share} of its worth there"
    )
    return Advice(Trouble.SHORT_SIGHTED, facts, f"raise Discount γ to {figure(analysis.patient_gamma, 9)}")


def _goal_shunned(analysis: Analysis, success: float, report: Heartbeat | None) -> Advice | None:
    """The best policy mostly misses the goal. A remedy is offered only once solving has shown it to work."""
    gamma, step_reward = analysis.gamma, analysis.knob("step_reward")

    def cures(level: Level, new_gamma: float) -> bool:
        best = optimum(world := world_of(level), new_gamma, report)
        assert best and world.problem
        return best.start_value < np.inf and _success(world.problem, best, report) > max(
            2 * success, _HOPELESS
        )

    impatient = gamma < analysis.patient_gamma
    if impatient and (step_reward or 0) <= 0 and cures(analysis.level, analysis.patient_gamma):
        return short_sighted(analysis)
    if step_reward is None:  # the other remedies are all about the price of a step
        return None
    repriced = analysis.level.with_setting("step_reward", analysis.fair_step_reward)
    remedy = f"set Step reward to {figure(analysis.fair_step_reward)}"
    if cures(repriced, gamma):
        return _better_than_goal(analysis, remedy, report)
    if impatient and cures(repriced, analysis.patient_gamma):
        remedy += f" and Discount γ to {figure(analysis.patient_gamma, 9)}"
        return _better_than_goal(analysis, remedy, report)
    # On thin ice even a policy that wants nothing but the goal mostly fails, and that is no fault.
    if success > (0 if step_reward == 0 else _HOPELESS):
        return None
    return _better_than_goal(analysis, "raise the goal's reward in the editor", report)


def _better_than_goal(analysis: Analysis, remedy: str, report: Heartbeat | None) -> Advice:
    falls = chance_of(analysis.problem, analysis.best_policy, ~analysis.prizes, report)
    step = figure(analysis.level.setting("step_reward"))
    if falls >= 0.5:
        facts = (
            f"A pit pays best at {step} a step, so even a perfect agent ends {falls:.0%} of episodes in one"
        )
        return Advice(Trouble.PIT_PAYS, facts, remedy)
    facts = (
        f"Never ending pays best at {step} a step, "
        "so even a perfect agent keeps away from the goal, "
        f"for a return of {figure(analysis.best.start_value)}"
    )
    return Advice(Trouble.ENDLESS_PAYS, facts, remedy)


def _unbounded(analysis: Analysis) -> Advice:
    step_reward = analysis.knob("step_reward") or 0
    facts = "Never ending pays best, since with γ = 1 {} can be collected again without limit"
    afresh = "then make the agent forget its inflated values"
    if step_reward > 0:
        remedy = f"set Step reward to {figure(analysis.fair_step_reward)}, {afresh}"
        return Advice(Trouble.ENDLESS_PAYS, facts.format(f"the {figure(step_reward)} for a step"), remedy)
    return Advice(Trouble.ENDLESS_PAYS, facts.format("a reward"), f"lower it in the editor, {afresh}")


def _success(problem: Problem, best: Optimum, report: Heartbeat | None) -> float:
    """The chance that the best policy ends at a goal."""
    return chance_of(problem, greedy_policy(computed_estimates(best.q)), problem.goal_outcomes(), report)
