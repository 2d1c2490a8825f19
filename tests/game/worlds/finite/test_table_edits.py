import numpy as np
import pytest

from agents.support.errors import InputError
from game.play.coach.coach import Coach
from game.play.evaluation.measures import optimum
from game.play.session.editing import Editing
from game.play.training.run import Run
from game.worlds.catalogue import data_of, level_from, world_of
from game.worlds.finite.table import edits
from game.worlds.finite.table.edits import Part

ROWS = [
    ["A", "go", "A", 0.5, 0],
    ["A", "go", "B", 0.3, 1],
    ["A", "go", "end", 0.2, 2],
    ["A", "wait", "A", 1, 0],
    ["B", "back", "A", 1, -1],
]
LEVEL = level_from({"world": "mdp", "start": "A", "transitions": ROWS, "agent": {"gamma": 0.9}})


def chances(level):
    return [row.probability for row in edits.rows_of(level, Part("A", "go")).values()]


def test_other_outcomes_share_what_a_change_leaves_in_proportion():
    assert chances(edits.set_chance(LEVEL, 0, 0.75)) == pytest.approx([0.75, 0.15, 0.1])
    assert chances(edits.without(LEVEL, Part("B"))) == pytest.approx([5 / 7, 2 / 7])
    added, _ = edits.add_outcome(LEVEL, Part("A", "go"), "B")
    assert chances(added) == pytest.approx([0.375, 0.225, 0.15, 0.25])
    assert chances(edits.set_chance(edits.set_chance(LEVEL, 0, 1), 0, 0.5)) == [0.5, 0.25, 0.25]


def test_impossible_edits_say_why():
    with pytest.raises(InputError, match="only outcome"):
        edits.set_chance(LEVEL, 3, 0.5)
    with pytest.raises(InputError, match="already a state"):
        edits.renamed(LEVEL, Part("A"), "B")
    with pytest.raises(InputError, match="at least one action"):
        edits.without(LEVEL, Part("A"))


def test_a_new_state_and_its_place_are_saved():
    level, part = edits.add_state(LEVEL.replace(positions={"A": (0.2, 0.5)}))
    assert part == Part("C") and level_from(data_of(level)) == level


def learned(run):
    world, q = run.world, run.estimates().q
    pairs = np.argwhere(world.mdp.feasible)
    return {(world.state_name(s), world.action_name(s, a)): q[s, a] for s, a in pairs}


def test_what_was_learned_follows_names_through_edits():
    session = Editing(Run(LEVEL))
    session.run.advance(2000)
    before = learned(session.run)
    session.edit(edits.renamed(session.level, Part("A"), "home")[0])
    session.edit(edits.renamed(session.level, Part("home", "go"), "try")[0])
    session.edit(edits.without(session.level, Part("home", "wait")))
    session.edit(edits.add_action(session.level, "end", "B")[0])
    expected = {("home", "try"): before["A", "go"], ("B", "back"): before["B", "back"], ("end", "a1"): 0}
    assert learned(session.run) == expected and all(before.values())


def test_the_coach_blames_only_an_endless_sum_and_not_a_preference_for_now():
    rows = [["A", "stay", "A", 1, 1], ["A", "on", "B", 1, 0], ["B", "cash", "end", 1, 3]]
    world = world_of(level_from({"world": "mdp", "start": "A", "transitions": rows}))
    assert "without limit" in Coach(world, 1.0, optimum(world, 1.0))._flaw.sentence
    assert Coach(world, 0.1, optimum(world, 0.1))._flaw is None


def cycle(*names):
    """Each state has the named actions, each with its own reward."""
    rows = [
        [f"s{state}", name, f"s{(state + 1) % len(names)}", 1, 1 + state + place / 10]
        for state, own in enumerate(names)
        for place, name in enumerate(own)
    ]
    return level_from({"world": "mdp", "transitions": rows, "agent": {"gamma": 0.5}})


SHARED = cycle("abc", "ab", "ac")
OWN = cycle("abc", "def", "ghi", "jkl", "mno", "pqr", ["a1", "b", "c"], "bc")  # too many for a column each


@pytest.mark.parametrize("level", [SHARED, OWN])
def test_no_edit_of_an_action_loses_or_shifts_what_was_learned(level):
    run = Run(level)
    run.advance(2000)
    before, saved = learned(run), run.checkpoint()
    assert all(before.values())

    def check(edited, expected):
        session = Editing(Run.resume(saved))
        session.edit(edited)
        assert learned(session.run) == expected
        session.travel(back=True)
        assert learned(session.run) == before

    for state, action in before:
        others = {pair: q for pair, q in before.items() if pair != (state, action)}
        check(edits.without(level, Part(state, action)), others)
        for name in {"a", "c", "r"} - set(edits.actions_in(level, state)):
            renamed = edits.renamed(level, Part(state, action), name)[0]
            check(renamed, others | {(state, name): before[state, action]})
        added, part = edits.add_action(level, state, "s0")
        check(added, before | {part[:2]: 0})
