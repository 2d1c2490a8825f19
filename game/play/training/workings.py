"""Reads a watched step's workings from the entries that the agent's rule wrote."""

from collections import Counter

import numpy as np

from agents.learner import Learner
from agents.values.estimates import softmax
from agents.values.step_log import ACTION, AFTER, BEFORE, FUTURE, REWARD, SLOT
from game.play.workings import (
    LATEST_MOVES,
    LISTED_TRANSITIONS,
    MOST_PATHS,
    ActorStep,
    Episode,
    Minibatch,
    Path,
    Remembered,
    Workings,
)
from game.worlds import episodes
from game.worlds.env import Move
from game.worlds.world import World


def workings_of(
    learner: Learner, world: World, move: Move, lane: episodes.Episode, earlier: Workings | None
) -> Workings:
    """`earlier` are those of the step before, if that was watched."""
    gamma = float(learner.settings.gamma)
    return Workings(
        gamma,
        _episode(move, lane, gamma, earlier),
        _minibatch(learner) if learner.buffer and world.problem else None,
        _paths(learner),
        _actor_step(learner, world, move),
    )


def _episode(move: Move, lane: episodes.Episode, gamma: float, earlier: Workings | None) -> Episode:
    steps, moves, discounts = int(lane.steps), tuple[Move, ...](), tuple[float, ...]()
    if steps == 1:
        discount = 1.0
    elif earlier and earlier.episode.steps == steps - 1:
        moves, discounts = earlier.episode.moves[1 - LATEST_MOVES :], earlier.episode.discounts
        discount = discounts[-1] * earlier.gamma
    else:
        discount = float(lane.discount) / gamma if gamma else 0.0
    moves = (*moves, move)
    return Episode(steps, float(lane.discounted), moves, (*discounts, discount)[-len(moves) :])


def _minibatch(learner: Learner) -> Minibatch:
    buffer, first = learner.replay, 0 if learner.method.skips_real_step(learner.settings) else 1
    assert buffer
    held, head = int(buffer.ring.held), int(buffer.ring.head)
    drawn = Counter(learner.log.written()[first:, SLOT].astype(int).tolist())
    newest = [(head - age) % held for age in range(1, min(held, LISTED_TRANSITIONS) + 1)]
    slots = list(dict.fromkeys([*list(drawn)[:LISTED_TRANSITIONS], *newest]))
    columns = buffer.state[:, 0], buffer.action, buffer.reward, buffer.next_state[:, 0], buffer.terminated
    states, actions, rewards, next_states, ended = (column[slots].tolist() for column in columns)
    places, times = [(slot - head) % held for slot in slots], [drawn[slot] for slot in slots]
    listed = map(Remembered, places, states, actions, rewards, next_states, ended, times)
    return Minibatch(drawn.total(), held, tuple(listed))


def _paths(learner: Learner) -> tuple[Path, ...]:
    """After the real step, each is learned from backwards."""
    paths, written = [], learner.log.written()[1:]
    for states in learner.method.imagined_paths(learner.agent)[:MOST_PATHS]:
        own, written = written[: len(states) - 1][::-1], written[len(states) - 1 :]
        paths.append(
            Path(int(own[0, ACTION]), states[-1], tuple(own[:, REWARD].tolist()), float(own[-1, FUTURE]))
        )
    return tuple(paths)


def _actor_step(learner: Learner, world: World, move: Move) -> ActorStep | None:
    """After the critic's entry come the preferences of the state's feasible actions."""
    if not (learner.method.actor and learner.log.notes.updates):
        return None
    problem = world.problem
    count = len(problem.feasible_actions(problem.state_of(move.state)) if problem else world.actions)
    if len(written := learner.log.written()[1 : 1 + count]) < count:
        return None
    taken = int(np.argmax(written[:, ACTION] == move.action))
    preferences = written[:, [BEFORE, AFTER]].T
    rate, baseline = learner.method.actor(learner.settings)
    before, after = preferences[:, taken].tolist()
    chance, chance_after = softmax(preferences)[:, taken].tolist()
    return ActorStep(float(rate), bool(baseline), before, after, chance, chance_after)
