"""A user's folder as release 0.1.0 wrote it. `contents.json` is what that release read back from it."""

import json
import shutil
from pathlib import Path

import pytest
from msgspec.inspect import type_info
from pytest import approx

from agents.exact.solution import solve
from game.files.demos import schema
from game.files.demos.reader import Demo
from game.files.levels import built_in, open_file, open_level
from game.files.preferences import load_preferences
from game.files.records import record_of
from game.files.recovery import drafts
from game.files.saved_agents import load_agent
from game.play.demos.recorder import Row
from game.play.puzzles.verdict import check_answer
from game.worlds.catalogue import world_of
from game.worlds.env import Move

RELEASED = Path(__file__).parent / "fixtures" / "release-0.1.0"
NEWER = RELEASED.parent / "formats-1"  # kinds of file that came after that release, as first written
CONTENTS = json.loads((RELEASED / "contents.json").read_text("utf-8"))


@pytest.fixture
def released_home(home):
    shutil.copytree(RELEASED, home, copy_function=shutil.copy)  # Wine lacks the call that copy2 makes


@pytest.mark.parametrize("name", CONTENTS["agents"])
def test_an_agent_opens_with_all_that_it_learned_and_learns_on(name):
    run = load_agent(RELEASED / "agents" / f"{name}.agent")
    estimates = run.estimates()
    found = {
        "method": run.method.name,
        "steps": run.steps,
        "episodes": run.episodes,
        "q": approx(estimates.q.sum(), abs=1e-9),
        "values": approx(estimates.values().sum()),
        "tries": estimates.tries().sum(),
    }
    assert found == CONTENTS["agents"][name]
    before = estimates.q.copy()
    run.advance(2000)
    assert (run.estimates().q != before).any()


@pytest.mark.parametrize("name", CONTENTS["demos"])
def test_a_match_replays_to_its_result(name):
    demo = Demo(RELEASED / "demos" / f"{name}.demo")
    shown, board = [snapshot for _, snapshot in demo.moments()], demo.at(demo.duration).snapshot.scoreboard
    found = {"frames": len(shown), "moves": sum(len(snapshot.moves) for snapshot in shown), "cut": demo.cut}
    assert found | {"wins": list(board.wins), "title": board.title} == CONTENTS["demos"][name]


def test_levels_keep_their_rules(released_home):
    corridor, laden = open_level("corridor").level, open_level("laden").level
    assert (corridor.map, corridor.step_reward, corridor.agent.gamma) == ("S..G\n", -1, 1)
    assert (laden.title, laden.mass, laden.thrust, laden.boost) == ("Laden", 1.1, 9.8, 3)


def test_results_are_found_for_every_kind_of_match(released_home):
    corridor, duel = open_level("corridor").level, world_of(built_in("cart-pole").level).duels()["Easy"]
    records = [record_of(corridor, "Race"), record_of(corridor, "BlindDuel"), record_of(duel, "Duel")]
    assert [(record.best_round, record.results) for record in records] == [
        (-1, {"Rookie": (1, 1)}),
        (-1, {"Rookie": (1, 1)}),
        (1.35, {"Rookie": (0, 1)}),
    ]


def test_a_draft_is_offered(released_home):
    (draft,) = drafts()
    assert (draft.opened.name, draft.opened.level.step_reward) == ("cliff", -2)


def test_settings_are_kept(released_home):
    preferences, problem = load_preferences()
    assert (preferences.theme, preferences.ui_scale, preferences.sound, problem) == (
        "light",
        1.1,
        False,
        None,
    )


def test_an_mdp_and_its_agent_keep_their_values():
    level, run = open_file(NEWER / "robot.toml").level, load_agent(NEWER / "robot.agent")
    high = 2 / (1 - 0.9 * (0.7 + 0.3 * 0.9))  # search when high, and recharge when low
    assert solve(world_of(level).problem.mdp, level.agent.gamma).values == approx([high, 0.9 * high, 0])
    assert (run.level, run.steps) == (level, 200_000)
    assert run.estimates().q[:2].max(axis=1) == approx([high, 0.9 * high], rel=0.01)


def test_an_answer_still_solves_its_puzzle():
    puzzle, answer = (open_file(NEWER / f"{name}.toml").level for name in ("puzzle", "answer"))
    assert check_answer(puzzle, answer).solved and not check_answer(puzzle, puzzle).solved


def stored_names(described, parent):
    """Each field as a file names it, after the name of the one that holds it."""
    for field in () if getattr(described, "array_like", False) else getattr(described, "fields", ()):
        yield f"{parent}.{field.encode_name}"
        yield from stored_names(field.type, field.encode_name)
    inner = [getattr(described, name) for name in ("type", "item_type") if hasattr(described, name)]
    for each in (*inner, *getattr(described, "types", ()), *getattr(described, "item_types", ())):
        yield from stored_names(each, parent)


def test_no_field_of_a_demo_has_changed_its_name():
    records = {"Body": schema.Body, "Chunk": schema.Chunk, "Edit": schema.Edit, "Table": schema.Table}
    names = {name for kind, record in records.items() for name in stored_names(type_info(record), kind)}
    assert set(json.loads((RELEASED / "demo-fields.json").read_text("utf-8"))) - names == set()


def test_records_that_a_demo_stores_by_position_keep_their_order():
    move = ("state", "action", "reward", "next_state", "terminated", "truncated", "went", "actor")
    assert Move.__struct_fields__[: len(move)] == move
    assert Row.__struct_fields__[:4] == ("number", "q", "visits", "value")
