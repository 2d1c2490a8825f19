"""Whether a slide fits its own level. Views and kernels index arrays with its numbers."""

import math

import numpy as np

from agents.memory.replay import Replay
from agents.support.arrays import Array
from agents.support.settings import LARGEST_REWARD
from agents.support.step import Shape
from game.play.demos.bounds import LARGEST, check_snapshot, require
from game.play.slides.slide import Slide, Viewpoint
from game.play.snapshot import Pane, Snapshot
from game.play.workings import Workings
from game.worlds.catalogue import outline_of
from game.worlds.outline import Outline
from game.worlds.problem import Problem

_LONGEST_WORDS, _MOST_STEPS = 200, 2**60


def check_screen(slide: Slide) -> None:
    level, screen = slide.agents[0].level, slide.screen
    outline, panes = outline_of(level), tuple(each.pane for each in screen.progress)
    split = level.view.beside not in ("", "exact")
    require(len(slide.agents) == len(panes) == 1 + split, "the number of agents")
    require(slide.agents[-1].level.same_world(level), "the second agent's level")
    moves = screen.workings.episode.moves if screen.workings else ()
    check_snapshot(Snapshot(level, panes, moves=moves), outline)
    for pane in panes:
        _check_pane(pane)
    if screen.workings:
        _check_workings(screen.workings, outline)
    _check_viewpoint(screen.look.viewpoint, outline)


def _check_pane(pane: Pane) -> None:
    require(len(pane.actors) == 1 and pane.actors[0].steps <= _MOST_STEPS, "an agent's place")
    if detail := pane.step_detail:
        update, words = detail.update, [detail.extra]
        words += (
            [update.entry_name, update.reward_name, update.future_name or "", update.note] if update else []
        )
        require(max(map(len, words)) <= _LONGEST_WORDS, "a formula's length")
        if update:
            numbers = update.before, update.reward, update.gamma, update.future, update.after
            require(0 <= update.alpha <= 1 and all(map(math.isfinite, numbers)), "the last update")


def _check_workings(workings: Workings, outline: Outline) -> None:
    episode, listed = workings.episode, workings.minibatch.listed if workings.minibatch else ()
    require(0 <= workings.gamma <= 1, "γ")
    require(len(episode.moves) == len(episode.discounts) <= episode.steps, "the episode")
    states = [path.end for path in workings.paths]
    states += [state for each in listed for state in (each.state, each.next_state)]
    actions = [*(path.action for path in workings.paths), *(each.action for each in listed)]
    require(all(0 <= state < outline.rows for state in states) and (outline.counts or not states), "a state")
    require(all(0 <= action < len(outline.actions) for action in actions), "an action")


def _check_viewpoint(viewpoint: Viewpoint, outline: Outline) -> None:
    require(viewpoint.chosen is None or outline.observed([viewpoint.chosen]), "the chosen state")
    if axes := viewpoint.axes:
        require(axes[0] != axes[1] and max(axes) < len(outline.variables), "an axis")


def check_replay(arrays: dict[str, Array], buffer: Replay, shape: Shape) -> None:
    like, what = buffer.saved(), "the replay buffer"
    require(arrays.keys() == like.keys() and arrays["action"].ndim == 1, what)
    held = len(arrays["action"])
    for name, array in arrays.items():
        require((array.shape, array.dtype) == ((held, *like[name].shape[1:]), like[name].dtype), what)
    for name, count in (("state", shape.rows), ("next_state", shape.rows), ("action", shape.actions)):
        require(((arrays[name] >= 0) & (arrays[name] < count)).all(), what)
    require(held <= len(buffer.action) and (abs(arrays["reward"]) <= LARGEST_REWARD**2).all(), what)


def check_sweep(values: Array, q: Array, policy: Array | None, problem: Problem) -> None:
    feasible, what = problem.mdp.feasible, "the planner's table"
    require(values.shape == feasible.shape[:1] and q.shape == feasible.shape, what)
    require(values.dtype == q.dtype == float and (abs(values) <= LARGEST).all(), what)
    require(((abs(q) <= LARGEST) | (np.isneginf(q) & ~feasible)).all(), what)
    if policy is not None:
        require((policy.shape, policy.dtype) == (q.shape, q.dtype), what)
        require(((policy >= 0) & (policy <= 1)).all(), what)
        require(np.allclose((policy * feasible).sum(axis=1)[problem.standing], 1), what)
