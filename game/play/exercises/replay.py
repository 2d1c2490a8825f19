"""Probes experience replay. Each transition has an entry of Q to itself, which shows when it is replayed."""

import math
from collections import Counter
from dataclasses import replace

import numpy as np

from game.play.exercises.diagnosis import (
    RIGHT,
    Finding,
    Mistake,
    could_be_chance,
    diagnose,
    during,
    some_rate,
    tenths,
)
from game.play.exercises.solution import Solution
from game.play.exercises.updates import Q_LEARNING, Update, action_of, changes_of, judge_updates, mistakes_of

_STEPS, _ROOM = 400, 4
_ALPHA = 0.25  # low, so that each of several updates to one entry can still be seen


def _stream(
    solution: Solution, seed: int, steps: int, batch: int, room: int, gamma: float
) -> list[list[Update]]:
    """For each step, every transition so far that has since been learned from, newest first.

    The table is filled anew before each step, so a target that was stored and not worked out again shows.
    """
    rng = np.random.default_rng(seed)
    table = np.zeros((steps + 2, 2))
    agent = solution.afresh().agent(table, seed, alpha=_ALPHA, gamma=gamma, replay=batch, replay_size=room)
    past: list[Update] = []
    seen = []
    for state in range(steps):
        table = np.resize(tenths(rng, 9), table.shape)
        agent.q[:] = table
        reward, kind = 20.0 + int(rng.integers(5)), int(rng.integers(5))  # far from Q, so updates are large
        late = kind == 1 and solution.hears_of_time_limits
        step = Update(table, reward, _ALPHA, gamma, 0.0, state, steps + state % 2, kind == 0, late)
        past.append(step := replace(step, action=action_of(agent, state)))
        with during(lambda: f"at step {len(past)}, with replay = {batch} and replay_size = {room}"):
            agent.learn(state, step.action, reward, step.next_state, step.terminated, late)
        changes = sorted(changes_of(table, agent.q).items(), reverse=True)
        seen.append([replace(past[min(at[0], state)], q=table, changes=((at, new),)) for at, new in changes])
    return seen


def _times(update: Update) -> float:
    """How many right updates in a row would have brought its entry there. NaN if no number would."""
    old, target = update.here[update.action], replace(update, alpha=1.0).results(Q_LEARNING)[0]
    left = (update.new_value - target) / (old - target)
    times = math.log(left, 1 - _ALPHA) if left > 0 else math.nan
    return round(times) if times > 0.5 and abs(times - round(times)) < 0.01 else math.nan


def judge_own_update(solution: Solution, rng: np.random.Generator) -> Finding:
    """With nothing to replay. One that replays regardless makes right updates, but the wrong number."""
    seen = _stream(solution, 0, 3 * _ROOM, 0, _ROOM, 0.75)
    counts = [sum(map(_times, updates)) for updates in seen[_ROOM:]]
    if all(count == 0 or count > 1 for count in counts) and (fault := _fault_in_drawing(seen, 0, _ROOM)):
        return Finding(0.5 * any(counts), (fault,))
    return judge_updates(Q_LEARNING, solution, rng)


def judge_replay(solution: Solution, rng: np.random.Generator) -> Finding:
    drawn = int(rng.integers(2**31)), 30, int(rng.integers(2, 5)), int(rng.integers(5, 12)), some_rate(rng)
    for seed, steps, batch, room, gamma in ((0, _STEPS, 1, _ROOM, 0.75), (0, 30, 3, 6, 0.75), drawn):
        seen = _stream(solution, seed, steps, batch, room, gamma)
        older = [update for step, updates in enumerate(seen) for update in updates if update.state != step]
        if batch == 1 and (finding := _judge_old_updates(older)) is not RIGHT:
            own = judge_own_update(solution, rng)  # a fault in every update is not replay's
            return finding._replace(faults=own.faults or finding.faults)
        if fault := _fault_in_drawing(seen, batch, room):
            return Finding(0.5 if older else 0.0, (fault,))
    return RIGHT


def _judge_old_updates(older: list[Update]) -> Finding:
    """With a batch of one, an older transition is learned from once."""
    if all(_times(update) >= 1 for update in older):
        return RIGHT
    stale = "A replayed update is not Q-learning's: store the transition, and work its target out afresh"
    mistakes = [
        Mistake(f"{each.says}, in a replayed update", **each.changes)
        for each in mistakes_of(Q_LEARNING, 0.0, 0.0)
    ]
    return diagnose(older, Q_LEARNING, mistakes, stale)


def _fault_in_drawing(seen: list[list[Update]], batch: int, room: int) -> tuple[str, str] | None:
    """Judged once the buffer is full."""
    ages: Counter[int] = Counter()
    given = f"with replay = {batch} and replay_size = {room}"
    if batch and all(update.state == step for step, updates in enumerate(seen) for update in updates):
        again = any(_times(update) > 1 for updates in seen for update in updates)
        says = "Only the newest transition is ever replayed" if again else "Nothing is ever replayed"
        return says, f"{given}, no earlier one was learned from in {len(seen)} steps"
    for step, updates in list(enumerate(seen))[room:]:
        times = {step - update.state: _times(update) for update in updates}
        if math.isnan(total := sum(times.values())):
            says = "The updates of one step are not Q-learning's, made one after another"
            return says, f"{given}, Q was wrong after step {step + 1}"
        if (oldest := max(times, default=0)) > room:
            says = "The buffer keeps transitions that it should have dropped, oldest first"
            return says, f"{given}, step {step + 1} replayed one from {oldest} steps before"
        if total != batch + 1 or 0 not in times:
            says = "The number of updates is wrong" if 0 in times else "The step itself is not learned from"
            return says, f"{given}, step {step + 1} should make 1 + {batch} updates, and made {total:g}"
        ages.update({age: int(count) - (age == 0) for age, count in times.items()})
    # It may draw before or after it adds the newest.
    held = range(1, room + 1) if not ages[0] else range(room)
    if ages[0] and ages[room]:
        return "The buffer holds one transition too many", f"{given}, it replayed from the last {room + 1}"
    if batch > 2 and all(max(map(_times, updates)) >= batch for updates in seen[room:]):
        return (
            "One transition is drawn, and replayed each time; draw each afresh",
            f"{given}, no step replayed two",
        )
    if len(seen) == _STEPS and len(+ages) == room - 1:
        says = "The buffer holds one transition too few, or the draw leaves one out"
        return says, f"{given}, only {room - 1} were ever drawn from"
    for age in held if len(seen) == _STEPS else ():
        if not could_be_chance(ages[age], ages.total(), 1 / room):
            share = f"{ages[age] / ages.total():.0%} of the time, and not {1 / room:.0%}"
            return (
                "Transitions are not drawn evenly",
                f"{given}, number {age + 1}, counting from the newest, was replayed {share}",
            )
    return None
