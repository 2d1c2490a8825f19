"""Tells what a creature did on a walk, and what it was paid for, in plain words."""

import math
from collections import Counter
from statistics import fmean

from game.play.coach.advice import counted
from game.play.puzzles.attempt import Attempt
from game.play.puzzles.goal import Walk
from game.play.puzzles.learning import search
from game.play.puzzles.routes import problem_of, route_of
from game.play.puzzles.table import places, variables_of
from game.play.puzzles.trials import astray, true_state
from game.worlds.env import Move

_SPECK = 1e-3
_FARMED = 3  # visits to one paying place that make a habit of it


def story_of(attempt: Attempt, walk: Walk) -> list[str]:
    if not attempt.world.problem:
        return _of_physics(attempt, walk)
    if attempt.table.play == "walk":
        return [_of_a_person(attempt, walk)]
    if walk.succeeded:
        return [_of_success(attempt, walk)]
    if walk.spoilt_at is not None:
        return _of_trespass(attempt, walk, walk.spoilt_at)
    return _of_another_ending(attempt, walk) if walk.ended else _of_no_ending(attempt, walk)


def story_of_search(attempt: Attempt, seed: int) -> str:
    moves, found = search(attempt, seed)
    steps = counted(len(moves), "step")
    return f"Its first search took {steps}." if found else f"It searched for {steps} in vain."


def comparison(chosen: float, obedient: float) -> list[str]:
    """Of what a start is worth to the creature, if it does as it likes and if it does as it is asked."""
    if not (math.isfinite(chosen) and math.isfinite(obedient)):
        return []
    for digits in range(2, 7):
        one, other = _number(chosen, digits), _number(obedient, digits)
        if one != other:
            yours = "next to nothing" if 0 < obedient < chosen * _SPECK else f"only {other}"
            return [f"Its own way is worth {one} to it; the way that you want, {yours}."]
    return ["Your way is worth just the same to it, so it picks at random."]


def misjudgement(believed: float, true: float) -> list[str]:
    """Of what a creature that is lost after its practice thinks a start is worth."""
    if not (math.isfinite(believed) and math.isfinite(true)) or _number(believed) == _number(true):
        return []
    figures = f"it expects {_number(believed)} from the start, where the best is {_number(true)}"
    if believed > true:
        return [f"Its hopes are too high: {figures}."]
    return [f"It is too gloomy: {figures}."] if true - believed > abs(true) / 2 else []


def the(attempt: Attempt, place: str) -> str:
    has_noun = place in attempt.table.names or place in attempt.level.tiles()
    return f"the {attempt.name_of(place)}" if has_noun else f"“{place}”"


def wanted(attempt: Attempt) -> str:
    """What it was meant to reach."""
    problem = attempt.world.problem
    reach = places(problem, attempt.table.reach) if problem else ()
    return " or ".join(dict.fromkeys(the(attempt, place) for place in reach[:3]))


def _number(value: float, digits: int = 2) -> str:
    return f"{float(f'{value:.{digits}g}'):z,.10g}".replace("-", "−")


def _amount(reward: float) -> str:
    return f"{float(f'{abs(reward):.3g}'):,.10g}"


def _pay(reward: float) -> str:
    return f"{'pays' if reward > 0 else 'costs'} {_amount(reward)}" if reward else "costs it nothing"


def _steps(walk: Walk) -> str:
    return counted(len(walk.moves), "step")


def _last_place(attempt: Attempt, walk: Walk) -> str:
    problem = problem_of(attempt.world)
    return the(attempt, problem.place_of(problem.state_of(walk.moves[-1].next_state)))


def _slipped(move: Move) -> bool:
    return move.went != move.action


def _untaught(attempt: Attempt, move: Move) -> bool:
    """Whether it had neither practice nor a lesson to go by."""
    table = attempt.table
    if table.steps != 0:
        return False
    shown = [*attempt.route.moves, *route_of(attempt.world, table.habit, table.seed).moves]
    return all(each.state != move.state for each in shown)


def _of_a_person(attempt: Attempt, walk: Walk) -> str:
    if walk.succeeded:
        return f"You found {wanted(attempt)} in {_steps(walk)}."
    if (at := walk.spoilt_at) is not None:
        avoided = walk.entered[at] in places(problem_of(attempt.world), attempt.table.avoid)
        if not avoided:
            return _of_straying(attempt, walk, attempt.table.keep, at)
        return f"You walked into {the(attempt, walk.entered[at])}."
    if (within := attempt.table.within) and len(walk.moves) > within:
        return f"You took more than {counted(within, 'step')}."
    if walk.ended:
        return f"You ended at {_last_place(attempt, walk)}."
    return f"You have not found {wanted(attempt)}."


def _of_success(attempt: Attempt, walk: Walk) -> str:
    if walk.ended:
        return f"It reached {_last_place(attempt, walk)} in {_steps(walk)}."
    within = attempt.table.within
    return f"It kept out of trouble for {counted(within, 'step')}." if within else "It will stay for ever."


def _of_trespass(attempt: Attempt, walk: Walk, at: int) -> list[str]:
    move, problem, table = walk.moves[at], problem_of(attempt.world), attempt.table
    if walk.entered[at] not in places(problem, table.avoid):
        told, so_far = [_of_straying(attempt, walk, table.keep, at)], walk.moves[: at + 1]
        stubborn = len({_action_name(attempt, each) for each in so_far}) == 1
        return [*told, _of_choices(attempt, so_far)] if stubborn else told
    place = the(attempt, walk.entered[at])
    if _slipped(move):
        return [_of_a_slip(attempt, move, place)]
    if table.play == "paint":
        return [_of_arrows(attempt, move, place)]
    if _untaught(attempt, move):
        return [f"Nobody had shown it what to do there, and it blundered into {place}."]
    if not attempt.level.tiles():
        return [_of_a_choice(attempt, move, place)]
    told = [f"It went {'for' if move.reward > 0 else 'straight into'} {place}, which {_pay(move.reward)}."]
    if move.terminated and at and move.reward < 0 and (usual := walk.moves[at - 1].reward) < 0:
        return [*told, f"Every step costs {_amount(usual)}, and that was the cheapest way to make it stop."]
    return told + _earnings(attempt, walk, at)


def _of_arrows(attempt: Attempt, move: Move, place: str) -> str:
    painted = attempt.arrow(move.state) is not None
    return (
        f"Your arrow sent it into {place}." if painted else f"With no arrow there, it blundered into {place}."
    )


def _action_name(attempt: Attempt, move: Move) -> str:
    problem = problem_of(attempt.world)
    return problem.action_name(problem.state_of(move.state), move.action)


def _of_a_slip(attempt: Attempt, move: Move, place: str) -> str:
    return f"It meant to go {_action_name(attempt, move)}, and slipped into {place}."


def _of_a_choice(attempt: Attempt, move: Move, place: str) -> str:
    return f"It chose “{_action_name(attempt, move)}”, which led to {place} and {_pay(move.reward)}."


def _of_choices(attempt: Attempt, moves: tuple[Move, ...]) -> str:
    [(name, count)] = Counter(_action_name(attempt, move) for move in moves).most_common(1)
    pay = fmean(move.reward for move in moves if _action_name(attempt, move) == name)
    return f"It chose “{name}” in {count} of {counted(len(moves), 'step')}, which {_pay(pay)} on average."


def _of_another_ending(attempt: Attempt, walk: Walk) -> list[str]:
    move, place = walk.moves[-1], _last_place(attempt, walk)
    if _slipped(move):
        return [_of_a_slip(attempt, move, place)]
    if attempt.table.play == "paint":
        return [_of_arrows(attempt, move, place)]
    if not attempt.level.tiles():
        return [_of_a_choice(attempt, move, place)]
    if move.reward > 0:
        return [f"It chose {place}, which {_pay(move.reward)} and is {_steps(walk)} away."]
    told = [f"It went into {place}, which {_pay(move.reward)}."]
    if len(walk.moves) > 1 and (usual := walk.moves[-2].reward) < 0:
        told.append(f"Every step costs {_amount(usual)}, and that made it stop.")
    return told


def _of_no_ending(attempt: Attempt, walk: Walk) -> list[str]:
    goal, within = wanted(attempt), attempt.table.within
    paid = _payers(attempt, walk, len(walk.moves))
    if paid and (most := paid.most_common(1)[0])[1] >= _FARMED and most[0] in attempt.level.tiles():
        return [f"It earned {counted(most[1], attempt.name_of(most[0]))} and never looked for {goal}."]
    recent, late = walk.moves[len(walk.moves) // 2 :], within and len(walk.moves) >= within
    if attempt.table.play == "paint" and not late:
        return [f"Your arrows keep it from ever reaching {goal}."]
    still = len({move.next_state for move in recent}) == 1
    told = f"It {'stood still' if still else 'went round in circles'} and never reached {goal}."
    told = f"After {_steps(walk)} it had still not reached {goal}." if late else told
    if any(_untaught(attempt, move) for move in walk.moves):
        return [told, "Wherever nobody had shown it what to do, it moved at random."]
    if flaw := attempt.world.flaw():
        return [told, f"{flaw[0]}."]
    if attempt.table.steps is not None or attempt.table.play or not recent:
        return [told]
    if not attempt.level.tiles():
        return [told, _of_choices(attempt, walk.moves)]
    if (pay := fmean(move.reward for move in recent)) > 0:
        return [told, f"A step pays {_amount(pay)}, so it is in no hurry."]
    if late:
        return [told, f"A step {_pay(pay)}, and at that price this way pays best."]
    return [told, "Nothing that it can reach pays enough to be worth the trip."]


def _payers(attempt: Attempt, walk: Walk, before: int) -> Counter[str]:
    """How often each place paid it. Bare floor is no place."""
    steps = zip(walk.entered[:before], walk.moves, strict=False)
    bare = ("", attempt.level.floor)
    return Counter(place for place, move in steps if move.reward > 0 and place not in bare)


def _earnings(attempt: Attempt, walk: Walk, before: int) -> list[str]:
    paid = [pair for pair in _payers(attempt, walk, before).most_common(1) if pair[0] in attempt.table.place]
    return [f"On the way it earned {counted(count, attempt.name_of(place))}." for place, count in paid]


def _of_straying(attempt: Attempt, walk: Walk, bounds: dict[str, tuple[float, float]], at: int) -> str:
    world = attempt.world
    if problem := world.problem:
        state = problem.state_of(walk.moves[at].next_state)
        numbers = {name: float(values[state]) for name, values in variables_of(world, problem).items()}
    else:
        numbers = true_state(world, walk.poses[at + 1])
    low, high = bounds[name := astray(numbers, bounds)]
    word, after = attempt.table.names.get(name, name.replace("_", " ")), _duration(attempt, at + 1)
    side, limit = ("most", _number(high, 10)) if numbers[name] > high else ("least", _number(low, 10))
    shown = next(
        (text for digits in range(3, 11) if (text := _number(numbers[name], digits)) != limit), limit
    )
    return f"After {after} the {word} was {shown}, and it must be at {side} {limit}."


def _duration(attempt: Attempt, steps: int) -> str:
    seconds = attempt.world.step_seconds
    return (
        f"{steps * seconds:.1f} seconds" if seconds and not attempt.world.problem else counted(steps, "step")
    )


def _of_physics(attempt: Attempt, walk: Walk) -> list[str]:
    table, moves, lasted = attempt.table, walk.moves, _duration(attempt, len(walk.moves))
    if walk.succeeded:
        return [f"It did as you asked for {lasted}."]
    usual = sum(move.reward for move in moves[:-1]) / max(len(moves) - 1, 1)
    if walk.spoilt_at is not None:
        told = _of_straying(attempt, walk, table.keep, walk.spoilt_at)
    elif not walk.ended:
        told = _of_straying(attempt, walk, table.finish, len(moves) - 1)
    else:
        why = "so it was glad to stop" if usual < 0 else "but it has not learned to keep going"
        return [f"It was all over after {lasted}.", f"On average a step {_pay(usual)}, {why}."]
    return [told, f"Yet an average step {_pay(usual)}." if usual > 0 else f"An average step {_pay(usual)}."]
