"""Notation for the last step: its episode, its minibatch, its imagined paths and its actor's update."""

import math

from game.play.workings import Path, Workings
from game.ui.numbers import plain, rounded
from game.ui.panels.formula import alpha_text, digits_for
from game.ui.panels.notation.of_states import total
from game.ui.panels.notation.sheet import (
    Cell,
    Sheet,
    Word,
    Writer,
    figure,
    muted,
    operand,
    product,
    remainder,
    result,
)
from game.ui.panels.notation.subject import Subject

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_COMMA = muted(", ")


def _at(time: int) -> str:
    return str(time).translate(_SUBSCRIPTS)


def episode(subject: Subject, workings: Workings) -> Writer:
    walked = workings.episode
    last = walked.moves[-1]
    ending = "It has ended" if last.terminated else "It ran out of time" if last.truncated else "So far"
    caption = f"{ending}: G = r₁ + γ r₂ + γ² r₃ + …, with γ = {plain(workings.gamma)}."

    def write(room: int) -> Sheet:
        steps = list(zip(walked.moves, walked.discounts, strict=True))[-room:]
        earlier, terms = walked.steps - len(steps), [move.reward * discount for move, discount in steps]
        columns: list[tuple[Cell, Cell, Cell]] = [((), (), (Word("G ="),))]
        if earlier:
            before = remainder(total([walked.discounted, *(-term for term in terms)]), first=True)
            columns.append(((muted("…"),), (muted(f"{earlier:,} step{'s' * (earlier > 1)}"),), before))
        for time, (move, discount) in enumerate(steps, earlier):
            state, action = subject.name(move.state), subject.action_name(move.state, move.action)
            reward = plain(move.reward)
            columns.append(
                (
                    (muted(f"s{_at(time)}, a{_at(time)}, r{_at(time + 1)},"),),
                    (Word(state), _COMMA, Word(action), _COMMA, Word(reward, "gold"), muted(",")),
                    product(discount, reward, "gold", first=not time),
                )
            )
        summed = 0.0 if abs(walked.discounted) < 1e-12 * sum(map(abs, terms)) else walked.discounted
        final = Word(subject.name(last.next_state))
        columns.append(((muted(f"s{_at(walked.steps)}"),), (final,), (muted("= "), result(summed))))
        return Sheet(caption, [list(line) for line in zip(*columns, strict=True)])

    return write


def replay(subject: Subject, workings: Workings) -> Writer | str:
    problem, batch = subject.world.problem, workings.minibatch
    if not (problem and batch):
        return "The next step will be replayed."
    drawn, others = ([each for each in batch.listed if bool(each.drawn) == kind] for kind in (True, False))

    def write(room: int) -> Sheet:
        chosen = [*others[: max(room // 4, room - len(drawn))], *drawn][:room]
        columns: list[tuple[Cell, ...]] = [tuple((muted(name),) for name in ("s", "a", "r", "s′"))]
        boxed, following = set(), 0
        for each in sorted(chosen, key=lambda each: each.place):
            columns += [((), (muted("…"),), (), ())] * (each.place > following)
            boxed |= {len(columns)} if each.drawn else set()
            following, times = each.place + 1, f"  ×{each.drawn}" * (each.drawn > 1)
            columns.append(
                (
                    (Word(subject.numbered(each.state)),),
                    (Word(subject.action_name(problem.observation_of(each.state), each.action)),),
                    (Word(plain(each.reward), "gold"), Word(times, "violet", "Semibold")),
                    (Word(subject.numbered(each.next_state)), muted(" end" * each.terminated)),
                )
            )
        columns += [((), (muted("…"),), (), ())] * (following < batch.held)
        shown = sum(each.drawn for each in chosen)
        part = f"{shown} of " * (shown < batch.size)
        caption = (
            f"{batch.held:,} in the buffer, oldest first. Boxed: {part}the {batch.size:,} drawn in this step."
        )
        return Sheet(caption, [list(line) for line in zip(*columns, strict=True)], frozenset(boxed))

    return write


def _terms(path: Path, gamma: float) -> list[tuple[float, float]]:
    return [(gamma**depth, value) for depth, value in enumerate((*path.rewards, path.future))]


def lookahead(subject: Subject, workings: Workings) -> Writer | str:
    origin = workings.episode.moves[-1].next_state
    if workings.episode.over:
        return "The episode is over, so there is nothing to look ahead to."
    if not workings.paths:
        return f"It has never acted in {subject.name(origin)}, so its model has no path from there."
    caption = f"From {subject.name(origin)}: each imagined path's Σ γᵗ r, then max Q where it stops."
    sums = [_terms(path, workings.gamma) for path in workings.paths]
    returns = [total([weight * value for weight, value in terms]) for terms in sums]

    def write(room: int) -> Sheet:
        lines = []
        for path, (*rewards, future), returned in zip(workings.paths, sums, returns, strict=True):
            listed = rewards if len(rewards) <= room else rewards[: room - 1]
            terms = [muted("= ")]
            for depth, (weight, reward) in enumerate(listed):
                terms += [*product(weight, plain(reward), "gold", first=not depth), muted(" ")]
            if rest := rewards[len(listed) :]:
                terms += remainder(total([weight * reward for weight, reward in rest]), first=not listed)
                terms.append(muted(f" [{len(rest)} steps] "))
            terms += product(future[0], figure(future[1]), "good")
            name = Word(subject.action_name(origin, path.action), weight="Semibold")
            best = muted(" best" * (returned == max(returns) > min(returns)))
            end = muted(f"… to {subject.numbered(path.end)}")
            lines.append([(name,), (end,), (result(returned), best), tuple(terms)])
        return Sheet(caption, lines)

    return write


def actor(subject: Subject, workings: Workings) -> Writer | str:
    detail, step, move = subject.snapshot.panes[0].step_detail, workings.actor, workings.episode.moves[-1]
    if not (step and detail and (update := detail.update)):
        return "No update for this step. It waits for the episode to end."

    def number(value: float, colour: str = "text", first: bool = False) -> Word:
        # δ is a difference, and has no more decimals than the values that it is taken from.
        largest = max(abs(update.before), abs(update.future)) if colour == "violet" else 0.0
        text = rounded(value, digits_for(update.alpha) + 1, largest)
        return Word(text if first else operand(text), colour)

    future = update.gamma * update.future if update.future_name else 0.0
    error = total([update.reward, future, -update.before])
    target, paid = update.reward_name, [number(update.reward, "gold", first=True)]
    if update.future_name:
        target += f" + γ {update.future_name}"
        paid = [Word(plain(update.reward), "gold"), muted(" + ")]
        paid += [Word(plain(update.gamma), "accent"), muted(" × "), number(update.future, "good")]
    signal, advantage = ("δ", error) if step.baseline else (target, update.reward + future)
    free = step.before + step.rate * advantage * (1 - step.chance)
    moved: Cell = (muted("= "), number(step.after, first=True)._replace(weight="Semibold"))
    if not math.isclose(free, step.after, rel_tol=1e-9, abs_tol=1e-9):
        moved = (
            muted("= "),
            number(free, first=True),
            muted(", held at "),
            Word(plain(step.after), "text", "Semibold"),
        )
    equals, plus, times = muted("= "), muted(" + "), muted(" × ")
    lines: list[list[Cell]] = [
        [
            (Word("Error", weight="Semibold"),),
            (muted(f"δ = {target} − V(s)"),),
            (equals, *paid, muted(" − "), number(update.before)),
            (equals, number(error, "violet", first=True)._replace(weight="Semibold")),
        ],
        [
            (Word("Critic", weight="Semibold"),),
            (muted("V(s) ← V(s) + α δ"),),
            (
                *(equals, number(update.before, first=True), plus),
                *(Word(alpha_text(update.alpha), "accent"), times, number(error, "violet")),
            ),
            (equals, number(update.after, first=True)._replace(weight="Semibold")),
        ],
        [
            (Word("Actor", weight="Semibold"),),
            (muted(f"h(s, a) ← h(s, a) + β {signal} (1 − π(a | s))"),),
            (
                *(equals, number(step.before, first=True), plus, Word(plain(step.rate), "accent"), times),
                *(number(advantage, "violet"), muted(" × (1 − "), number(step.chance), muted(")")),
            ),
            moved,
        ],
    ]
    chances = f"from {figure(step.chance)} to {figure(step.chance_after)}"
    caption = (
        f"π({subject.action_name(move.state, move.action)} | {subject.name(move.state)}) goes {chances}."
    )
    return lambda room: Sheet(f"{caption} The other actions' h move by −β {signal} π.", lines)
