"""Each rule on numbers worked out by hand. A person steers, along a corridor of cells 0 to 3 and a goal."""

import math
from contextlib import nullcontext

import numpy as np
import pytest
from pytest import approx

from tests.method_tools import DOWN, LEFT, RIGHT, UP, run_of
from tests.uncompiled import uncompiled

CORRIDOR = {"map": "S...G", "step_reward": -1, "slip": {}, "cells": {"G": {"reward": 10}}}


@pytest.fixture(params=[True, False], ids=["compiled", "plain"])
def start(request):
    def build(name, **settings):
        settings = {"gamma": 0.9, "alpha": 0.5, "epsilon": 0.0, "random_starts": 0.0} | settings
        return run_of(CORRIDOR, name, **settings)

    with nullcontext() if request.param else uncompiled():
        yield build


def steer(run, *actions):
    for action in actions:
        run.step(action)


def test_sarsa_learns_from_the_action_that_it_then_takes(start):
    run = start("sarsa", epsilon=1.0)
    taken = set()
    for _ in range(30):
        run.estimates().q[0], run.estimates().q[1] = 2.0, [4.0, 8.0, 0.0, -4.0]
        if run.driver.pose != (0, 0):
            run.step(LEFT)
            continue
        run.step(RIGHT)
        learned, action = run.estimates().q[0, RIGHT], run.step().action
        assert learned == approx([2.3, 4.1, 0.5, -1.3][action])  # 2 + 0.5 × (−1 + 0.9 × Q(s′, a′) − 2)
        taken.add(action)
    assert len(taken) > 2


def test_sarsa_flags_the_action_taken_and_not_the_one_after():
    run = run_of(CORRIDOR, "sarsa", epsilon=0.0)
    run.step(UP)  # the next action is promised while ε is 0
    run.settings.epsilon = 1.0
    run.step()
    assert run.last[1].explored is False
    run.settings.epsilon = 0.0
    run.step()
    assert run.last[1].explored is True


def test_expected_sarsa_averages_over_its_policy(start):
    run = start("expected-sarsa", epsilon=0.2)
    run.estimates().q[0], run.estimates().q[1] = 2.0, [4.0, 8.0, 0.0, -4.0]
    run.step(RIGHT)
    assert run.estimates().q[0, RIGHT] == approx(3.56)  # the future is 0.8 × 8 + 0.2 × 2 = 6.8


def test_q_lambda_passes_an_error_back_by_gamma_lambda(start):
    run = start("q-lambda", trace_decay=0.5)
    steer(run, RIGHT, RIGHT, RIGHT)  # three errors of −1, with traces of 1, 0.45 and 0.2025
    assert run.estimates().q[:3, RIGHT] == approx([-0.82625, -0.725, -0.5])
    assert run.last[1].rows == (2, 1, 0)


def test_q_lambda_cuts_its_trace_at_a_move_that_is_not_greedy(start):
    run = start("q-lambda", trace_decay=0.5)
    run.estimates().q[1, RIGHT] = -2.0
    steer(run, RIGHT, RIGHT, RIGHT)
    assert run.estimates().q[:3, RIGHT] == approx([-0.5, -1.725, -0.5])


def test_q_lambda_replaces_the_trace_of_a_repeated_pair(start):
    run = start("q-lambda", trace_decay=1.0)
    run.estimates().q[0, UP] = 10.0
    steer(run, UP, UP)  # errors of −2 and −1.9, each counted once
    assert run.estimates().q[0, UP] == approx(8.05)


def test_monte_carlo_learns_first_visit_returns_at_the_end(start):
    run = start("monte-carlo")
    steer(run, RIGHT, LEFT, RIGHT, RIGHT, RIGHT)
    assert not run.estimates().q.any()
    run.step(RIGHT)  # returns, backwards: 10, 8, 6.2, 4.58, 3.122, 1.8098
    assert run.estimates().q[:4, RIGHT] == approx([0.9049, 3.1, 4.0, 5.0])
    assert run.estimates().q[1, LEFT] == approx(1.561)


def test_monte_carlo_bootstraps_through_a_time_limit(start):
    run = start("monte-carlo", episode_limit=2)
    run.estimates().q[2, DOWN] = 20.0
    steer(run, RIGHT, RIGHT)  # returns of −1 + 18 and −1 + 15.3
    assert run.estimates().q[:2, RIGHT] == approx([7.15, 8.5])


def test_actor_critic_follows_the_gradient_of_the_log_policy(start):
    run = start("actor-critic", actor_rate=0.1)
    run.estimates().q[0, RIGHT] = math.log(2)  # π = 0.2, 0.4, 0.2, 0.2
    run.estimates().critic[:2] = 3.0, 10.0
    run.step(RIGHT)  # δ = −1 + 9 − 3 = 5
    assert run.estimates().values()[0] == approx(5.5)
    assert run.estimates().q[0] == approx([-0.1, math.log(2) + 0.3, -0.1, -0.1])


def test_actor_critic_draws_actions_by_their_probabilities(start):
    run = start("actor-critic", actor_rate=0.0, episode_limit=1)
    run.estimates().q[0] = np.log([1, 2, 3, 4])
    run.advance(4000)
    assert run.estimates().visits[0] / 4000 == approx([0.1, 0.2, 0.3, 0.4], abs=0.025)


def test_dyna_q_repeats_what_it_has_seen(start):
    run = start("dyna-q", planning_steps=2)
    run.step(RIGHT)  # three halvings of the way from 0 to −1
    assert run.estimates().q[0].tolist() == [0, -0.875, 0, 0]
    assert run.last[1].extra == "2 planned"


def test_dyna_q_adds_its_bonus_to_planned_steps_alone(start):
    run = start("dyna-q", planning_steps=0, bonus=0.5, gamma=0.0, alpha=1.0)
    steer(run, UP, DOWN, DOWN)
    run.settings.planning_steps = 100
    run.step(DOWN)  # the fourth step: up was last tried 3 steps ago, and right and left never
    assert run.estimates().q[0] == approx([-1 + 0.5 * math.sqrt(3), 1.0, -1.0, 1.0])


def test_lookahead_backs_up_the_paths_that_it_shows(start):
    run = start("lookahead", horizon=2)
    steer(run, RIGHT, RIGHT, RIGHT, RIGHT)
    run.estimates().q[:] = 0.0
    run.estimates().q[2, RIGHT] = 4.0
    run.step(RIGHT)  # then Q(2, →) = 4 + 0.5 × (−1 − 4), and Q(1, →) = 0.5 × (−1 + 0.9 × 1.5)
    assert run.estimates().q[:4, RIGHT] == approx([-0.5, 0.175, 1.5, 0.0])
    assert run.last[1].paths == ((1, 2, 3),)


def test_double_q_asks_one_estimate_which_action_is_best_and_the_other_what_it_is_worth(start):
    run, seen = start("double-q"), set()
    first, second = run.learner.agent.first.weights, run.learner.agent.second.weights
    for _ in range(20):
        first[:2], second[:2] = [[2] * 4, [8, 0, 4, 0]], [[2] * 4, [-2, 0, 6, 0]]
        run.step(RIGHT)  # 2 + 0.5 × (−1 + 0.9 × −2 − 2) for the first, or with 4 for the second
        seen.add(tuple(round(table[0, RIGHT], 9) for table in (first, second, run.estimates().q)))
        run.step(LEFT)
    assert seen == {(-0.4, 2, 0.8), (2, 2.3, 2.15)}


@pytest.mark.parametrize(("step_reward", "rate"), [(0, 0.4), (-1, 0.4), (-5, 0.2)])
def test_the_actors_rate_suits_what_a_move_is_worth(step_reward, rate):
    # 101 cells in a line count as a route of 101^0.8 = 40 moves, so a prize of 10 is worth 2.5 a move.
    level = CORRIDOR | {"map": "S" + "." * 100 + "G", "step_reward": step_reward}
    assert run_of(level, "actor-critic").settings.actor_rate == rate


def test_n_step_sarsa_waits_for_n_rewards_and_then_leans_on_q(start):
    run = start("n-step-sarsa", n_steps=3)
    run.estimates().q[3, RIGHT] = 4.0
    steer(run, RIGHT, RIGHT)
    assert not run.estimates().q[:3].any()
    run.step(RIGHT)  # −1 − 0.9 − 0.81 + 0.729 × 4 = 0.206
    assert run.estimates().q[:3, RIGHT] == approx([0.103, 0, 0])
    shown = run.last[1].update
    assert (shown.reward, shown.gamma * shown.future) == approx((-2.71, 2.916))
    run.step(RIGHT)  # the ending leaves returns of −1 − 0.9 + 8.1, −1 + 9 and 10
    assert run.estimates().q[:4, RIGHT] == approx([0.103, 3.1, 4.0, 7.0])


def test_n_step_sarsa_bootstraps_through_a_time_limit(start):
    run = start("n-step-sarsa", n_steps=3, episode_limit=2)
    run.estimates().q[2, DOWN] = 20.0
    steer(run, RIGHT, RIGHT)  # −1 − 0.9 + 0.81 × 20, and −1 + 0.9 × 20
    assert run.estimates().q[:2, RIGHT] == approx([7.15, 8.5])


def test_one_step_sarsa_is_sarsa(start):
    plain, one_step = start("sarsa", epsilon=0.3), start("n-step-sarsa", epsilon=0.3, n_steps=1)
    for run in (plain, one_step):
        run.advance(300)
    assert np.array_equal(plain.estimates().q, one_step.estimates().q)


@pytest.mark.parametrize(("baseline", "advantage"), [(True, 8 - 3), (False, 8)])
def test_reinforce_follows_the_gradient_by_the_whole_return(start, baseline, advantage):
    run = start("reinforce", actor_rate=0.1, baseline=baseline)
    run.estimates().q[2, RIGHT] = math.log(2)  # π = 0.2, 0.4, 0.2, 0.2
    run.estimates().critic[2] = 3.0
    steer(run, RIGHT, RIGHT, RIGHT)
    assert not run.estimates().q[:2].any()
    run.step(RIGHT)  # returns, backwards: 10, 8, 6.2, 4.58
    assert run.estimates().values()[:4] == approx([2.29, 3.1, 5.5, 5.0])
    step = 0.1 * advantage
    assert run.estimates().q[2] == approx([-0.2 * step, math.log(2) + 0.6 * step, -0.2 * step, -0.2 * step])
    assert run.estimates().q[0] == approx(0.458 * np.array([-0.25, 0.75, -0.25, -0.25]))
