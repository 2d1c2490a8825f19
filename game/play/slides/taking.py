"""Makes a slide of what is on show, which may be some steps back. It changes nothing."""

import dataclasses

import numpy as np
from msgspec.structs import replace

from agents.q_learning import Q_LEARNING
from agents.support.arrays import Array
from agents.support.declare import changed
from game.play.session.live import Live
from game.play.slides.slide import Evaluated, Look, Planner, Progress, Screen, Slide, Speed
from game.play.snapshot import Pane, Snapshot
from game.play.training.checkpoint import Checkpoint
from game.play.training.run import Run


def take_slide(live: Live, look: Look, title: str) -> Slide:
    """`title` is the one on show, which for a level that has none is the name of its file."""
    shown, past = live.trainer.shown(), bool(live.trainer.history.back)
    assert shown.counters
    agents, progress, tables = [], [], dict[str, Array]()
    sides = zip(live.runs, shown.panes, shown.counters.each_episodes, strict=True)
    for index, (run, pane, episodes) in enumerate(sides):
        agent = _as_it_was(run, shown, pane, episodes) if past else run.checkpoint()
        if run.method.by_student:  # a slide holds no code, so Q-learning carries on with the table
            level = agent.level.replace(agent=changed(agent.level.agent, name=Q_LEARNING.name))
            agent = dataclasses.replace(agent, level=level)
            pane = replace(pane, title="", actors=(replace(pane.actors[0], name=""),))
        agents.append(dataclasses.replace(agent, level=agent.level.replace(title=title)))
        lane, earlier = run.episode_log.lanes[0], run.curve_before_edit
        discounted = (
            shown.workings.episode.discounted if past and shown.workings and not index else lane.discounted
        )
        greedy = tuple(point for point in live.evaluator.greedy_curve(run).points if point[0] <= episodes)
        curves = run.curve.bins(episodes), earlier.bins(episodes) if earlier else None, greedy
        progress.append(
            Progress(replace(pane, estimates=None), float(discounted), bool(lane.counted), *curves)
        )
        if pane.buffer and (buffer := run.learner.replay):
            tables |= {
                f"replay.{index}.{name}": array[: pane.buffer[0]] for name, array in buffer.saved().items()
            }
    if live.planning:
        sweep = live.planning.sweep
        arrays = {"planner.values": sweep.values, "planner.q": sweep.q, "planner.policy": sweep.policy}
        tables |= {name: np.asarray(array, float) for name, array in arrays.items() if array is not None}
    screen = Screen(
        tuple(progress),
        live.overlays,  # type: ignore[arg-type]
        Speed(live.pacer.paused, live.pacer.chosen, *live.pacer.ramped),
        look,
        _planner(live),
        None if past else _evaluated(live),
        shown.workings,
    )
    return Slide(agents, screen, tables)


def _as_it_was(run: Run, shown: Snapshot, pane: Pane, episodes: int) -> Checkpoint:
    """Stepping back recalls the tables on show. Any others, such as a model, stay as they are now."""
    now, then = run.checkpoint(), pane.estimates
    assert then and shown.counters
    q, visits = np.where(np.isneginf(then.q), 0.0, then.q), then.visits
    earlier = np.minimum(now.arrays["earlier_visits"], np.maximum(visits - 1, 0))
    arrays = now.arrays | {"table.q": q, "table.visits": visits - earlier, "earlier_visits": earlier}
    if then.critic is not None:
        arrays["critic.q"] = then.critic[:, None].copy()
    level = shown.level.replace(
        view=run.level.view, agent=changed(shown.level.agent, name=run.level.agent.name)
    )
    actor = pane.actors[0]
    epsilon = now.epsilon if actor.role == "partner" else shown.counters.epsilon
    return Checkpoint(level, now.seed, actor.serial, episodes, epsilon, now.alpha, arrays)


def _planner(live: Live) -> Planner | None:
    if not live.planning:
        return None
    sweep = live.planning.sweep
    return Planner(
        sweep.plan, sweep.sweeps, sweep.change, sweep.relative_change, sweep.improvements,
        sweep.since_improvement, bool(sweep.stable), sweep.note, live.planning.start_values,
    )  # fmt: skip


def _evaluated(live: Live) -> Evaluated | None:
    if not (found := live.evaluator.evaluation):
        return None
    return Evaluated(found.steps == live.run.steps, found.returns, found.optimal_moves, found.advice)
