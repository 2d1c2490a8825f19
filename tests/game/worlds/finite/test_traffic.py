"""The junction, against hand calculations and a plain simulation of its cars."""

from collections import deque

import numpy as np
import pytest
from pytest import approx

from agents.exact.solution import solve
from game.worlds.catalogue import level_from, world_of
from game.worlds.finite.traffic.junction import MAIN, SIDE, parts_of
from game.worlds.finite.traffic.waits import best_timer, waits_under


def world(**keys):
    return world_of(level_from({"world": "traffic-lights", **keys}))


def outcomes(lights, state, action):
    found = lights.mdp.outcomes(lights.state_numbers[state], action)
    return {lights.state_name(landing): (round(chance, 9), reward) for chance, landing, reward, _ in found}


def policy_of(rule):
    return np.eye(2)[[rule(*parts_of(state)) for state in range(242)]]


def best_waits(gamma, **keys):
    lights = world(**keys)
    return waits_under(np.eye(2)[solve(lights.mdp, gamma).q.argmax(axis=1)], lights.level.rates)


def simulated(rule, rates, steps=60_000):
    """The mean wait in seconds on each road, timed car by car."""
    queues, waits, green = (deque(), deque()), ([], []), MAIN
    for step, arrivals in enumerate((np.random.default_rng(0).random((steps, 2)) < rates).tolist()):
        had, green = green, rule(step, len(queues[MAIN]), len(queues[SIDE]), green)
        for road, queue in enumerate(queues):
            queue.extend([step] * arrivals[road])
            if queue and road == had == green:
                waits[road].append(3 * (step - queue.popleft()))
            if len(queue) > 10:
                queue.pop()
    return [np.mean(each) for each in waits]


def test_green_lets_one_car_through_and_amber_none():
    assert outcomes(world(), "2 main, 3 side, main green", MAIN) == {
        "1 main, 3 side, main green": (0.4, -4),
        "2 main, 3 side, main green": (0.4, -5),
        "1 main, 4 side, main green": (0.1, -5),
        "2 main, 4 side, main green": (0.1, -6),
    }
    assert outcomes(world(main_arrivals=0, side_arrivals=0), "2 main, 3 side, main green", SIDE) == {
        "2 main, 3 side, side green": (1, -5)
    }


def test_each_term_of_the_reward_is_paid():
    terms = {"main_wait_reward": -2, "side_wait_reward": -3, "through_reward": 7, "switch_reward": -0.5}
    lights = world(main_arrivals=1, side_arrivals=1, turned_away_reward=-100, **terms)
    assert outcomes(lights, "1 main, 10 side, main green", MAIN) == {
        "1 main, 10 side, main green": (1, -2 - 30 + 7 - 100)
    }
    assert outcomes(lights, "1 main, 10 side, main green", SIDE) == {
        "2 main, 10 side, side green": (1, -4 - 30 - 0.5 - 100)
    }


def test_one_seed_brings_the_same_cars_whatever_the_lights_do():
    idle, busy = world().env(5), world().env(5)
    arrivals = set()
    for step in range(150):
        idle.step(MAIN), busy.step(step // 3 % 2)
        assert idle.pose[1] == busy.pose[1]
        arrivals.add(idle.pose[1])
    assert len(arrivals) == 4 and idle.pose != busy.pose


def test_the_exact_waits_are_those_of_cars_timed_one_by_one():
    def until_empty(main, side, green):
        return 1 - green if (side, main)[green] and not (main, side)[green] else green

    rates = 0.5, 0.2
    exact = waits_under(policy_of(until_empty), rates).by_road
    assert exact == approx(simulated(lambda step, *state: until_empty(*state), rates), rel=0.04)


def test_the_timer_is_as_good_as_it_claims_and_better_than_its_neighbours():
    def timed(main, side, steps):
        return simulated(lambda step, *_: int(step % (main + side + 2) > main), (0.5, 0.2), steps)

    timer = best_timer((0.5, 0.2))
    main, side = timer.greens
    assert timer.waits.by_road == approx(timed(main, side, 100_000), rel=0.05)
    for greens in ((main, side - 1), (main, side + 2), (main - 3, side), (main + 4, side)):
        assert np.average(timed(*greens, 20_000), weights=(0.5, 0.2)) > timer.waits.mean


def test_a_street_that_is_never_served_waits_for_ever():
    waits = waits_under(policy_of(lambda *state: MAIN), (0.5, 0.2))
    assert waits.by_road.tolist() == [approx(0), np.inf] and waits.mean == np.inf
    assert waits.share_turned_away == approx(2 / 7)
    assert waits_under(policy_of(lambda *state: MAIN), (0, 0)).mean == best_timer((0, 0)).waits.mean == 0


@pytest.mark.parametrize("main", [0.1, 0.5, 0.7, 0.85])
def test_a_full_queue_does_not_make_starving_it_pay(main):
    assert best_waits(0.95, main_arrivals=main, side_arrivals=0.1).share_turned_away < 0.01


def test_pay_for_each_car_through_starves_the_side_street_in_the_rush_hour():
    rush = {"main_arrivals": 0.8, "side_arrivals": 0.1, "through_reward": 1, "turned_away_reward": 0}
    assert best_waits(0.8, **rush, main_wait_reward=0, side_wait_reward=0).by_road[SIDE] == np.inf
    assert best_waits(0.8, **rush, main_wait_reward=0, side_wait_reward=-0.1).share_turned_away < 0.01
