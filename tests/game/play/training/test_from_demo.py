import numpy as np
import pytest
from msgspec.structs import replace

from agents.catalogue import METHODS
from game.files.own_agent import load_method, template
from game.play.jobs import Cancelled
from game.play.training.from_demo import Taught, teach
from tests.method_tools import CLIFF, DOWN, LEFT, RIGHT, UP, greedy_steps, run_of

FIELD = {"map": "S.......\n........\n........\n.......G", "slip": {}}
ACROSS = [RIGHT] * 7 + [DOWN] * 3
ROUNDABOUT = [DOWN] * 3 + [RIGHT] * 3 + [UP] * 3 + [RIGHT] * 4 + [DOWN] * 3
OVER_THE_CLIFF = [UP, UP] + [RIGHT] * 11 + [DOWN, DOWN]


def played(run, actions):
    env = run.world.env()
    return [env.step(action) for action in actions]


@pytest.mark.parametrize("name", METHODS)
def test_a_fresh_or_a_trained_agent_walks_the_route_that_it_was_shown(name):
    for world, route in ((FIELD, ACROSS), (CLIFF, OVER_THE_CLIFF)):
        for seed, trained in enumerate((0, 0, 500, 30_000)):
            run = run_of(world, name, seed)
            run.advance(trained)
            episodes, moves = run.episodes, played(run, route)
            assert teach(run, moves) == Taught(len(route), tuple(moves), arrives=True)
            assert (run.steps, run.episodes) == (trained, episodes)
            assert trained or run.estimates().known().sum() == len(route)
            assert [run.step().action for _ in route] == route


@pytest.mark.parametrize("name", METHODS)
def test_it_is_ahead_of_an_untaught_agent_and_then_improves_on_the_route(name):
    def greedy(route, steps):
        runs = [run_of(FIELD, name, seed, gamma=1.0) for seed in range(5)]
        for run in runs:
            teach(run, played(run, route))
            run.advance(steps)
        return np.median([greedy_steps(run) or np.inf for run in runs])

    assert greedy(ROUNDABOUT, 100) <= len(ROUNDABOUT) < greedy([], 100)
    assert greedy(ROUNDABOUT, 200_000) == len(ACROSS)


def test_the_more_of_the_way_it_is_shown_the_sooner_it_arrives():
    def steps_to_arrive(shown):
        runs = [run_of({"map": f"S{'.' * 23}G", "slip": {}}, seed=seed) for seed in range(20)]
        for run in runs:
            teach(run, played(run, [RIGHT] * shown))
            run.advance(episodes=1)
        return np.mean([run.steps for run in runs])

    none, third, two_thirds, whole = map(steps_to_arrive, (0, 8, 16, 24))
    assert none > third > two_thirds > whole == 24


def test_settings_that_were_given_are_left_as_they_are():
    run = run_of(CLIFF, "sarsa", epsilon=0.7, alpha=0.9, initial_q=5.0)
    teach(run, played(run, OVER_THE_CLIFF))
    assert (run.settings.epsilon, run.settings.alpha, greedy_steps(run)) == (0.7, 0.9, 15)
    assert run.estimates().q[0].tolist() == [5.0] * 4
    run = run_of(CLIFF, epsilon_decay=0.5)
    teach(run, played(run, OVER_THE_CLIFF))
    assert run.settings.epsilon == 1.0


def test_a_persons_route_is_preferred_to_a_better_one_of_an_agents():
    run = run_of(FIELD)
    theirs = [replace(move, actor="human") for move in played(run, ROUNDABOUT)]
    assert teach(run, [*played(run, ACROSS), *theirs]).route == tuple(theirs)
    assert greedy_steps(run) == len(ROUNDABOUT)


def test_where_the_task_is_to_carry_on_it_copies_the_moves():
    run = run_of({"map": "HS..", "slip": {}, "step_reward": 1})
    assert teach(run, played(run, [RIGHT, RIGHT, LEFT, LEFT, RIGHT, LEFT])) == Taught(6, copied=6)
    assert run.estimates().q[1:].argmax(axis=1).tolist() == [RIGHT, LEFT, LEFT]


def test_it_follows_a_route_where_states_have_actions_of_their_own():
    steps = [["a", "quick", "end", 1, -1], ["a", "on", "b", 1, -2], ["b", "back", "a", 1, -1]]
    run = run_of({"world": "mdp", "start": "a", "transitions": [*steps, ["b", "out", "end", 1, -1]]})
    route = [run.world.actions.index(name) for name in ("on", "out")]
    feasible = np.isfinite(run.estimates().q)
    assert teach(run, played(run, route)).arrives
    assert [run.step().action for _ in route] == route
    run.advance(2000)
    assert (np.isfinite(run.estimates().q) == feasible).all()
    assert run.world.actions[run.estimates().q[run.world.starts[0]].argmax()] == "quick"


def test_an_own_agent_studies_too(tmp_path):
    (tmp_path / "mine.py").write_bytes(template())
    run = run_of(CLIFF, method=load_method(tmp_path / "mine.py"))
    teach(run, played(run, OVER_THE_CLIFF))
    assert greedy_steps(run) == 15


def test_detours_and_pits_are_not_taken_for_advice():
    run = run_of(CLIFF)
    teach(run, played(run, [RIGHT, LEFT, UP, DOWN, *OVER_THE_CLIFF]))
    assert greedy_steps(run) == 15
    run = run_of({"map": "S.H\n..G", "slip": {}})
    assert not teach(run, played(run, [RIGHT, RIGHT])).route
    assert run.estimates().q[1].tolist() == pytest.approx([0, -1, 0, 0])


def test_impossible_moves_are_skipped():
    run = run_of(FIELD)
    [move] = played(run, [RIGHT])
    changes = [{"state": state} for state in ((9, 9), (0, -1), (0.5, 0), (0, 0, 0))]
    changes += [{"action": 4}, {"reward": 5.0}, {"reward": np.nan}]
    changes += [{"next_state": (2, 2)}, {"terminated": True}]
    assert teach(run, [replace(move, **change) for change in changes]) == teach(run, []) == Taught()
    assert not run.estimates().q.any()


def test_a_gap_cuts_the_episode_off():
    run = run_of(FIELD, "monte-carlo")
    moves = played(run, ACROSS)
    assert teach(run, [moves[0], moves[-1]]).route == (moves[-1],)
    assert run.estimates().q[0, RIGHT] < 0 < run.estimates().q[23, DOWN]


def test_a_cancelled_study_puts_epsilon_back():
    def cancel(share):
        raise Cancelled

    run = run_of(FIELD)
    with pytest.raises(Cancelled):
        teach(run, played(run, ACROSS), cancel)
    assert run.settings.epsilon == 1.0


def test_a_fall_of_the_pole_lowers_the_value_of_its_last_push():
    run, shares = run_of({"world": "cart-pole"}), []
    env, moves = run.world.env(), []
    while not (moves and moves[-1].terminated):
        moves.append(env.step(1))
    assert teach(run, moves, shares.append).moves == len(moves)
    last = run.estimates().at(run.world.encode(np.array([moves[-1].state]))).q[0]
    assert last[1] < last[0] and shares[-1] == 1
