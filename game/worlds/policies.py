"""A policy that a level gives, to be evaluated: "random", a maze drawn in arrows, or the text of a CSV."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, cached_property, lru_cache, partial
from itertools import chain
from operator import itemgetter
from typing import Any

import numpy as np
from msgspec.structs import replace

from agents.catalogue import Settings
from agents.support.arrays import Floats, row_max
from agents.support.errors import InputError
from agents.td import TD
from agents.values.given_policy import NEEDS_FINITE
from game.worlds.finite.table.chances import normalised
from game.worlds.finite.table.transitions import is_whole, number_of
from game.worlds.level import Level
from game.worlds.problem import Problem
from game.worlds.world import World

RANDOM = "random"
_ARROWS = str.maketrans("^>vV<", "↑→↓↓←")
_HEADINGS = {
    "state": ("state", "s"),
    "row": ("row",),
    "column": ("column", "col"),
    "action": ("action", "a", "policy"),
    "probability": ("probability", "prob", "p", "chance", "pi", "π"),
}
_TITLE_LINES, _LONGEST_LINE = 30, 100_000
_TABLE = re.compile(r"""(?i)(.*\n){0,30}.*action|["(\s]*\d.*[,;\t]""")  # how a maze's CSV begins
_Entry = tuple[str, str, str, str]  # its place in words, a state, an action and perhaps a probability
_latest: list[tuple[str, Level, Floats]] = []  # one policy is checked, followed and solved, but read once


def with_policy(level: Level, text: str) -> Level:
    """Given no policy, its agents improve their own, which TD(0) cannot."""
    agent, view = replace(level.agent, policy=text), level.view
    if not text and agent.name == TD.name:
        agent = replace(agent, name=Settings().name)
    return level.replace(
        agent=agent, view=replace(view, beside="") if not text and view.beside == TD.name else view
    )


def given_policy(world: World) -> Floats:
    """The level's, as (states, actions) probabilities."""
    try:
        return policy_from(world.level.agent.policy, world)
    except InputError as error:
        raise InputError(f"policy: {error}") from None


def policy_from(text: str, world: World) -> Floats:
    if not (problem := world.problem):
        raise InputError(f"cannot be evaluated on {world.level.world}: {NEEDS_FINITE}")
    if text == RANDOM:
        return problem.mdp.random_policy()
    for known, level, policy in list(_latest):
        if known == text and level.same_world(world.level):
            return policy.copy()
    _latest[:] = [(text, world.level, policy := _parsed(text, world, problem))]
    return policy.copy()


def _parsed(text: str, world: World, problem: Problem) -> Floats:
    names, acts, share_of = Names(problem), problem.standing.tolist(), cache(_share)
    shares: dict[tuple[int, int], float] = {}
    firsts: dict[int, tuple[str, bool]] = {}  # each state's first place, and whether it has a probability
    for place, state_name, action_name, chance in _entries(text, world, problem):
        try:
            if not acts[state := names.state(state_name)]:
                continue  # other tools list an action, or a blank, for a terminal state too
            if not action_name:
                raise InputError("needs a state and an action")
            if shares.get(pair := (state, names.action(state, action_name))):
                raise InputError(f'action "{action_name}" is given twice for state "{state_name}"')
            if firsts.setdefault(state, (place, bool(chance)))[1] != bool(chance):
                raise InputError(f'give a probability for every action of state "{state_name}", or for none')
            shares[pair] = share_of(chance)
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
    policy = np.zeros(problem.mdp.layout.size.shape)
    policy[*np.fromiter(chain.from_iterable(shares), np.intp).reshape(-1, 2).T] = list(shares.values())
    unweighed = [state for state, (_, weighed) in firsts.items() if not weighed]
    policy[unweighed] /= policy[unweighed].sum(axis=1, keepdims=True)
    return _completed(policy, firsts, problem)


def _share(chance: str) -> float:
    if not 0 <= (share := number_of(chance or 1, "the probability")) <= 1:
        raise InputError(f"the probability is {chance}, but must be from 0 to 1")
    return share


def policy_text(policy: Floats, problem: Problem) -> str:
    """As a CSV."""
    chosen = (policy > 0) & problem.standing[:, None]
    states, actions = (each.tolist() for each in np.nonzero(chosen))
    names = map(cache(problem.state_name), states), map(problem.action_name, states, actions)
    writer = csv.writer(text := io.StringIO(), lineterminator="\n")
    writer.writerow(("state", "action", "probability"))
    writer.writerows(zip(*names, map(cache(repr), policy[chosen].tolist()), strict=True))
    return text.getvalue()


def remembered_text(policy: Floats, world: World) -> str:
    """`policy_text`, for a policy that is about to be followed. A maze's need not be read back."""
    problem = world.problem
    assert problem
    text = policy_text(policy, problem)
    if problem.is_grid:
        with suppress(InputError):  # reading it will say so
            _latest[:] = [(text, world.level, _completed(policy * problem.standing[:, None], {}, problem))]
    return text


def carried_over(before: World, after: World) -> str:
    """The policy of a world, for an edited one. It is random in each state where it no longer fits."""
    with suppress(InputError):
        given_policy(after)
        return after.level.agent.policy
    assert before.problem and after.problem
    old, policy, names = given_policy(before), after.problem.mdp.random_policy(), Names(after.problem)
    for state in np.flatnonzero(before.problem.standing).tolist():
        name, actions = before.problem.state_name(state), np.flatnonzero(old[state]).tolist()
        with suppress(InputError):
            pairs = [names.pair(name, before.problem.action_name(state, action)) for action in actions]
            policy[pairs[0][0]] = 0.0
            policy[*zip(*pairs, strict=True)] = old[state, actions]
    return policy_text(policy, after.problem)


class Names:
    """Finds states and actions as people write them: by name or, where no name is a number, by number."""

    def __init__(self, problem: Problem) -> None:
        self._problem, self._feasible = problem, problem.mdp.feasible
        self._standing = problem.standing
        self._last: dict[str, int] = {}  # the action that each name last stood for
        self._named = lru_cache(maxsize=1)(partial(_actions_by_name, problem))

    @cached_property
    def _loose_states(self) -> dict[str, int]:
        numbers = self._problem.state_numbers
        spellings = Counter(map(_loosely, numbers))
        found = {_loosely(name): state for name, state in numbers.items() if spellings[_loosely(name)] == 1}
        return (
            found
            if any(map(is_whole, numbers))
            else found | {str(state): state for state in numbers.values()}
        )

    def state(self, state_name: str) -> int:
        problem = self._problem
        if (state := problem.state_numbers.get(state_name)) is None:
            state = self._loose_states.get(_loosely(state_name))
        if state is None:
            example = problem.state_name(int(problem.practice_starts[0]))
            raise InputError(f'there is no state "{state_name}"; they have names like "{example}"')
        return state

    def pair(self, state_name: str, action_name: str) -> tuple[int, int]:
        if not self._standing[state := self.state(state_name)]:
            raise InputError(f'no action can be taken in state "{state_name}"')
        return state, self.action(state, action_name)

    def action(self, state: int, action_name: str) -> int:
        problem, last = self._problem, self._last.get(action_name)
        if (
            last is not None
            and self._feasible[state, last]
            and problem.action_name(state, last) == action_name
        ):
            return last
        if action_name in (named := self._named(state)):
            self._last[action_name] = named[action_name]
            return named[action_name]
        for name, action in named.items():
            number = "" if any(map(is_whole, named)) else str(action)
            marked = action_name.translate(_ARROWS) == problem.action_marks[action] != problem.actions[action]
            if marked or _loosely(action_name) in {_loosely(name), number} - {""}:
                return action
        offered = ", ".join(list(named)[:8]) + ", …" * (len(named) > 8)
        raise InputError(
            f'state "{problem.state_name(state)}" has no action "{action_name}"; it has {offered}'
        )


def _actions_by_name(problem: Problem, state: int) -> dict[str, int]:
    return {problem.action_name(state, action): action for action in problem.feasible_actions(state)}


def _loosely(name: str) -> str:
    """A spreadsheet may write 7 as 7.0, and a person (2, 3) for 2,3."""
    return re.sub(r"[\s()\[\]]|\.0+$", "", name).casefold()


def _entries(text: str, world: World, problem: Problem) -> Iterable[_Entry]:
    if not text.strip():
        raise InputError("is empty")
    if world.level.shape and not _TABLE.match(text.lstrip()):
        return _drawn_entries(text, problem)
    return _listed_entries(text)


def _drawn_entries(text: str, problem: Problem) -> Iterator[_Entry]:
    """A character a cell or, with spaces or commas between the cells, several arrows for a tie."""
    grid = problem.laid_out(list(range(problem.mdp.states)), lambda symbol: -1)
    actions = dict(zip(problem.action_marks, problem.actions, strict=True))
    lines = [(number, line) for number, line in enumerate(text.splitlines(), 1) if line.strip()]
    if len(lines) != len(grid):
        raise InputError(f"the drawing has {len(lines):,} rows, but the maze has {len(grid):,}")
    for (number, line), states in zip(lines, grid, strict=True):
        readings = line.split(), re.split(r"[,;\t]", line), list(line.strip()), list(line)
        if not (cells := next((each for each in readings if len(each) == len(states)), None)):
            raise InputError(f"line {number}: does not have the maze's {len(states):,} cells")
        for column, (cell, state) in enumerate(zip(cells, states, strict=True), 1):
            for mark in cell.translate(_ARROWS) if state >= 0 else ():
                if mark in actions:
                    yield f"line {number}, cell {column}", problem.state_name(state), actions[mark], ""


def _listed_entries(text: str) -> Iterator[_Entry]:
    """Anything above the headings is a title."""
    lines = [(number, line) for number, line in enumerate(text.splitlines(), 1) if line.strip(' \t,;"')]
    heading = next(
        (at for at, (_, line) in enumerate(lines[:_TITLE_LINES]) if _columns(_titles(line)[1])), None
    )
    if not lines:
        raise InputError("is empty")
    delimiter, titles = _titles(lines[heading or 0][1])
    columns = {"state": 0, "action": 1, "probability": 2}
    if heading is not None:
        columns, line = _columns(titles), lines[heading][0]
        unread = [title for index, title in enumerate(titles) if title and index > max(columns.values())]
        if unread and "probability" not in columns:
            raise InputError(f'line {line}: the column "{unread[0]}" must be headed probability, or left out')
        lines = lines[heading + 1 :]
    elif {"state", "action"} & set(titles):
        raise InputError(f"line {lines[0][0]}: needs the columns state and action")
    width, dialect = 3 if heading is None else len(titles), _dialect(delimiter)
    blanks = [""] * (width + 1)  # the last stands for a column that is left out
    pick = itemgetter(*(columns.get(key, -1) for key in _HEADINGS))
    for number, typed in lines:
        if any((cells := _cells(typed, dialect) + blanks)[width:]):
            raise InputError(f"line {number}: has too many cells; a name with a comma needs quotes")
        state, row, column, action, chance = pick(cells)
        yield f"line {number}", state if "state" in columns else f"{row},{column}", action, chance


def _dialect(delimiter: str) -> Any:
    """Made once, it halves the cost of a reader."""
    return csv.reader((), delimiter=delimiter, skipinitialspace=True).dialect


def _cells(line: str, dialect: Any) -> list[str]:
    """A reader for each line, so that a stray quote cannot swallow the lines after it."""
    return [*map(str.strip, next(csv.reader([line[:_LONGEST_LINE]], dialect)))]


def _titles(line: str) -> tuple[str, list[str]]:
    """The delimiter of a line, and its cells as they would be read if they were headings."""
    line = re.sub(r"\([^()]*\)", "", line)  # as in π(a|s)
    delimiter = next((each for each in "\t;|" if each in re.sub(r'"[^"]*"', "", line)), ",")
    return delimiter, [re.sub(r"[\W_]", "", cell).casefold() for cell in _cells(line, _dialect(delimiter))]


def _columns(titles: list[str]) -> dict[str, int]:
    """Empty unless these are headings."""
    found = {key: titles.index(word) for key, words in _HEADINGS.items() for word in words if word in titles}
    return found if "action" in found and ("state" in found or {"row", "column"} <= found.keys()) else {}


def _completed(policy: Floats, firsts: dict[int, tuple[str, bool]], problem: Problem) -> Floats:
    """A state may be left out only where there is nothing to choose."""
    state, action = np.nonzero(policy)
    exact, wrong = normalised(policy[state, action], state, len(policy))
    left_out = row_max(policy) == 0
    for given in filter((wrong | left_out).__getitem__, firsts):
        total, name = policy[given].sum(), problem.state_name(given)
        raise InputError(
            f'{firsts[given][0]}: the probabilities of state "{name}" add up to {total:.6g}, not 1'
        )
    policy[state, action] = exact
    for lacking in problem.practice_starts[left_out[problem.practice_starts]].tolist():
        if len({_effect(problem, lacking, each) for each in problem.feasible_actions(lacking)}) > 1:
            raise InputError(f'gives no action for state "{problem.state_name(lacking)}"')
    policy[left_out] = problem.mdp.random_policy()[left_out]
    return policy


def _effect(problem: Problem, state: int, action: int) -> frozenset[tuple[object, float]]:
    chances: dict[object, float] = {}
    for chance, *outcome in problem.mdp.outcomes(state, action):
        chances[tuple(outcome)] = round(chances.get(tuple(outcome), 0.0) + chance, 12)
    return frozenset(chances.items())
