"""Brings live learning back to where a slide left it. This can be slow, so it belongs in a Job."""

import math
from contextlib import suppress

from msgspec.structs import replace

from agents.support.arrays import Array, row_max
from agents.support.errors import InputError
from game.play.demos.bounds import check_chart, require
from game.play.evaluation.prediction import exact_values
from game.play.planning.sweeps import Sweep
from game.play.session.evaluator import Evaluation
from game.play.session.live import Live
from game.play.slides.checks import check_replay, check_screen, check_sweep
from game.play.slides.slide import Planner, Progress, Slide
from game.play.snapshot import Chart, Series
from game.play.training.curve import Curve
from game.play.training.run import Run
from game.worlds.env import Move
from game.worlds.world import World


def live_from(slide: Slide) -> Live:
    """Raises InputError for a slide that does not fit its level."""
    check_screen(slide)
    screen, runs = slide.screen, [Run.resume(agent) for agent in slide.agents]
    for index, (run, progress) in enumerate(zip(runs, screen.progress, strict=True)):
        _put(run, progress)
        _refill(run, _named(slide, f"replay.{index}."))
    first = runs[0]
    if workings := screen.workings:
        moves = tuple(_whole(move, first.world) for move in workings.episode.moves)
        first.workings = replace(workings, episode=replace(workings.episode, moves=moves))
    live = Live(first)
    if len(runs) > 1:
        live.carry_on(runs)
    live.overlays = screen.overlays
    _plan(live, screen.planner, _named(slide, "planner."))
    speed = screen.speed
    live.pacer.paused, live.pacer.chosen = speed.paused, speed.chosen
    live.pacer.ramped = speed.ramp_ticks, speed.ramp_left, speed.ramp_seconds
    _evaluate(live, slide)
    return live


def _named(slide: Slide, prefix: str) -> dict[str, Array]:
    return {
        name.removeprefix(prefix): array for name, array in slide.tables.items() if name.startswith(prefix)
    }


def _whole(move: Move, world: World) -> Move:
    """A file gives a finite world's whole numbers back as fractions."""
    if not world.problem:
        return move
    return replace(move, state=tuple(map(int, move.state)), next_state=tuple(map(int, move.next_state)))


def _put(run: Run, progress: Progress) -> None:
    pane, lane = progress.pane, run.episode_log.lanes[0]
    actor = pane.actors[0]
    lane.steps, lane.total, lane.discounted = actor.steps, actor.score, progress.discounted
    lane.discount, lane.counted = run.gamma**actor.steps, progress.counted
    over = bool(actor.steps and actor.move and (actor.move.terminated or actor.move.truncated))
    run.driver.put(actor.pose, actor.estimate or actor.pose[: len(run.world.variables)], pane.ghosts, over)
    if actor.move and pane.step_detail:
        run.last = _whole(actor.move, run.world), pane.step_detail
    run.curve = Curve.of_bins(progress.curve)
    run.curve_before_edit = Curve.of_bins(progress.curve_before_edit) if progress.curve_before_edit else None


def _refill(run: Run, arrays: dict[str, Array]) -> None:
    if not (arrays and (buffer := run.learner.replay)):
        return
    check_replay(arrays, buffer, run.world.shape)
    buffer.restore(arrays)
    if run.world.problem and not run.world.shape.uniform:
        feasible = run.world.problem.mdp.feasible
        acts = row_max(feasible)
        buffer.revise(
            lambda state, action, _, landing, ended: feasible[state, action] & (ended | acts[landing])
        )


def _plan(live: Live, planner: Planner | None, tables: dict[str, Array]) -> None:
    problem = live.run.world.problem
    if planner is None:
        live.plan(None)
        return
    require(problem and {"values", "q"} <= tables.keys(), "the planner")
    require(("policy" in tables) == (planner.plan != "value-iteration"), "the planner's policy")
    assert problem
    values, q, policy = tables["values"], tables["q"], tables.get("policy")
    check_sweep(values, q, policy, problem)
    policy = None if policy is None else policy.copy()
    sweep = Sweep(
        planner.plan, problem, live.run.gamma, values.copy(), q.copy(), policy,
        planner.sweeps, planner.change, planner.relative_change, planner.improvements,
        planner.since_improvement, planner.stable, note=planner.note,
    )  # fmt: skip
    check_chart(Chart("", (Series("", tuple(enumerate(planner.start_values))),)))
    live.plan(planner.plan)
    assert live.planning
    live.planning.go_to(sweep, planner.start_values)


def _evaluate(live: Live, slide: Slide) -> None:
    """So that the exact values, the counters and the coach are there in the first frame."""
    evaluator, run = live.evaluator, live.run
    for each, progress in zip(live.runs, slide.screen.progress, strict=True):
        points = tuple(point for point in progress.greedy_curve if not math.isnan(point[1]))
        check_chart(Chart("", (Series("", points),)))
        evaluator.greedy_curve(each).points = [(int(episode), value) for episode, value in points]
    with suppress(InputError):  # past the solver's limit, which the evaluator will find and say
        evaluator.know(exact_values(run.world, run.gamma))
    if found := slide.screen.evaluation:
        steps, episodes = run.steps if found.current else -1, tuple(each.episodes for each in live.runs)
        evaluator.evaluation = Evaluation(steps, episodes, found.returns, found.optimal_moves, found.advice)
