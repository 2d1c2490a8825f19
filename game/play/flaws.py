"""Faults in a maze's own rules, which no amount of learning can make up for."""

import numpy as np

from game.play.advice import Advice, Trouble, counted, figure
from game.play.judge import Optimum, Report, computed_beliefs, greedy_policy, optimum
from game.play.survey import Survey, chance_of, goal_moves
from game.worlds.maze.world import Maze

_HOPELESS = 0.01  # a chance of reaching the goal


def flaw_of(survey: Survey, report: Report = None) -> Advice | None:
    if survey.distance is None or not survey.has_exit:
        return None
    if survey.best.start_value == np.inf:
        return _unbounded(survey)
    success = _success(survey.maze, survey.best, report)
    return _goal_shunned(survey, success, report) if success < 0.5 else None


def short_sighted(survey: Survey) -> Advice:
    distance = survey.distance or 1
    worth = 100 * survey.gamma ** (distance - 1)
    share = f"only {figure(worth, 2)}%" if worth >= 0.01 else "less than 0.01%"
    facts = (
        f"γ = {figure(survey.gamma, 6)} is too low to see the goal, "
        f"which is {counted(distance, 'move')} from the start and keeps {share} of its worth there"
    )
    return Advice(Trouble.SHORT_SIGHTED, facts, f"raise Discount γ to {figure(survey.patient_gamma, 9)}")


def _goal_shunned(survey: Survey, success: float, report: Report) -> Advice | None:
    """The best policy mostly misses the goal. A remedy is offered only once solving has shown it to work."""
    maze, gamma = survey.maze, survey.gamma

    def cures(changed: Maze, new_gamma: float) -> bool:
        best = optimum(changed, new_gamma, report)
        assert best
        return best.start_value < np.inf and _success(changed, best, report) > max(2 * success, _HOPELESS)

    impatient = gamma < survey.patient_gamma
    if impatient and maze.level.step_reward <= 0 and cures(maze, survey.patient_gamma):
        return short_sighted(survey)
    step_reward = survey.fair_step_reward
    repriced = Maze(maze.level.replace(step_reward=step_reward))
    remedy = f"set Step reward to {figure(step_reward)}"
    if cures(repriced, gamma):
        return _better_than_goal(survey, remedy, report)
    if impatient and cures(repriced, survey.patient_gamma):
        remedy += f" and Discount γ to {figure(survey.patient_gamma, 9)}"
        return _better_than_goal(survey, remedy, report)
    # On thin ice even a policy that wants nothing but the goal mostly fails, and that is no fault.
    if success > (0 if maze.level.step_reward == 0 else _HOPELESS):
        return None
    return _better_than_goal(survey, "raise the goal's reward in the editor", report)


def _better_than_goal(survey: Survey, remedy: str, report: Report) -> Advice:
    maze, policy = survey.maze, greedy_policy(computed_beliefs(survey.best.q))
    falls, step = chance_of(maze, policy, ~survey.prizes, report), figure(maze.level.step_reward)
    if falls >= 0.5:
        facts = (
            f"A pit pays best at {step} a step, so even a perfect agent ends {falls:.0%} of episodes in one"
        )
        return Advice(Trouble.PIT_PAYS, facts, remedy)
    facts = (
        f"Never ending pays best at {step} a step, "
        f"so even a perfect agent keeps away from the goal, for a return of {figure(survey.best.start_value)}"
    )
    return Advice(Trouble.ENDLESS_PAYS, facts, remedy)


def _unbounded(survey: Survey) -> Advice:
    step_reward = survey.maze.level.step_reward
    facts = "Never ending pays best, since with γ = 1 {} can be collected again without limit"
    afresh = "then make the agent forget its inflated values"
    if step_reward > 0:
        remedy = f"set Step reward to {figure(survey.fair_step_reward)}, {afresh}"
        return Advice(Trouble.ENDLESS_PAYS, facts.format(f"the {figure(step_reward)} for a step"), remedy)
    return Advice(Trouble.ENDLESS_PAYS, facts.format("a reward"), f"lower it in the editor, {afresh}")


def _success(maze: Maze, best: Optimum, report: Report) -> float:
    """The chance that the best policy ends at a goal."""
    return chance_of(maze, greedy_policy(computed_beliefs(best.q)), goal_moves(maze), report)
