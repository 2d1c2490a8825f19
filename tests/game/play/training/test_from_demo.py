import numpy as np
import pytest
from msgspec.structs import replace

from agents.catalogue import METHODS
from game.files.own_agent import load_method, template
from game.play.jobs import Cancelled
from game.play.training.from_demo import study
from tests.method_tools import CLIFF, DOWN, LEFT, RIGHT, UP, greedy_steps, run_of

FIELD = {"map": "S.......\n........\n........\n.......G", "slip": {}}
ACROSS = [RIGHT] * 7 + [DOWN] * 3
OVER_THE_CLIFF = [UP, UP] + [RIGHT] * 11 + [DOWN, DOWN]


def played(run, actions):
    env = run.world.env()
    return [env.step(action) for action in actions]


@pytest.mark.parametrize("name", METHODS)
def test_one_route_teaches_every_method_the_way(name):
    for world, route in ((FIELD, ACROSS), (CLIFF, OVER_THE_CLIFF)):
        run = run_of(world, name)
        assert study(run, played(run, route)) == len(route)
        assert greedy_steps(run) == len(route)
        assert (run.steps, run.episodes, run.settings.epsilon) == (0, 0, 1.0)
        assert run.estimates().known().sum() == len(route)


def test_an_own_agent_studies_too(tmp_path):
    (tmp_path / "mine.py").write_bytes(template())
    run = run_of(CLIFF, method=load_method(tmp_path / "mine.py"))
    study(run, played(run, OVER_THE_CLIFF))
    assert greedy_steps(run) == 15


def test_detours_and_pits_are_not_taken_for_advice():
    run = run_of(CLIFF)
    study(run, played(run, [RIGHT, LEFT, UP, DOWN, *OVER_THE_CLIFF]))
    assert greedy_steps(run) == 15
    run = run_of({"map": "S.H\n..G", "slip": {}})
    study(run, played(run, [RIGHT, RIGHT]))
    assert run.estimates().q[1].tolist() == pytest.approx([0, -1, 0, 0])


def test_impossible_moves_are_skipped():
    run = run_of(FIELD)
    [move] = played(run, [RIGHT])
    changes = [{"state": state} for state in ((9, 9), (0, -1), (0.5, 0), (0, 0, 0))]
    changes += [{"action": 4}, {"reward": 5.0}, {"reward": np.nan}]
    changes += [{"next_state": (2, 2)}, {"terminated": True}]
    assert study(run, [replace(move, **change) for change in changes]) == study(run, []) == 0
    assert not run.estimates().q.any()


def test_a_gap_cuts_the_episode_off():
    run = run_of(FIELD, "monte-carlo")
    moves = played(run, ACROSS)
    study(run, [moves[0], moves[-1]])
    assert run.estimates().q[0, RIGHT] < 0 < run.estimates().q[23, DOWN]


def test_the_episode_under_way_is_left_alone():
    run = run_of({"map": "S.G..", "slip": {}}, "monte-carlo", alpha=1.0, gamma=1.0)
    elsewhere = run.world.move(4, LEFT, LEFT, False), run.world.move(3, LEFT, LEFT, False)
    run.step(RIGHT)
    study(run, elsewhere)
    run.step(RIGHT)
    assert run.estimates().q[:2, RIGHT].tolist() == pytest.approx([0.96, 1.0])


def test_a_cancelled_study_puts_epsilon_back():
    def cancel(share):
        raise Cancelled

    run = run_of(FIELD)
    with pytest.raises(Cancelled):
        study(run, played(run, ACROSS), cancel)
    assert run.settings.epsilon == 1.0


def test_a_fall_of_the_pole_lowers_the_value_of_its_last_push():
    run, shares = run_of({"world": "cart-pole"}), []
    env, moves = run.world.env(), []
    while not (moves and moves[-1].terminated):
        moves.append(env.step(1))
    assert study(run, moves, shares.append) == len(moves)
    last = run.estimates().at(run.world.encode(np.array([moves[-1].state]))).q[0]
    assert last[1] < last[0] and shares[-1] == 1
