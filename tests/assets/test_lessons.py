"""Each lesson's text, checked by doing what it says."""

from functools import cache
from importlib.resources import files

import numpy as np
import pytest
from pytest import approx

from agents.exact.evaluation import policy_values
from agents.support.declare import changed
from game.files.levels import built_in, built_in_names
from game.play.coach.advice import Trouble
from game.play.evaluation.measures import chance_of, computed_estimates, greedy_policy, optimum
from game.play.experiments.experiment import Contender, Experiment, conduct
from game.play.planning.sweeps import first_sweep
from game.play.session.editing import Editing
from game.play.training.run import Run
from game.worlds.finite.maze.level import Slip
from game.worlds.finite.traffic.waits import best_timer, waits_under
from tests.course import SEEDS, coached, destination, dragged, greedy, retrained, route, trained, walk

CHECKED = set()
MAZES = [name for name in built_in_names() if built_in(name).level.world == "maze"]
_LONGEST = ("labyrinth", "helicopter")  # learned early in budgets that would take seconds to spend
seeds = pytest.mark.parametrize("seed", SEEDS)


def lesson(*names):
    """Marks a test as the check of these levels' lessons, and hands it each name."""
    CHECKED.update(names)
    return pytest.mark.parametrize("name", names)


@cache
def watched(name):
    """A run left to itself, and what the coach said meanwhile. It is shared, so leave it as it is."""
    run = Run(built_in(name).level)
    return run, coached(run, until=0.3 if name in _LONGEST else 1)


def painted(level, symbol, *cells):
    rows = [list(row) for row in level.map.split()]
    for row, column in cells:
        rows[row][column] = symbol
    return level.replace(map="".join("".join(row) + "\n" for row in rows))


def values(run):
    return run.estimates().values().reshape(run.level.shape)


def arrow(run, cell):
    return run.world.actions[run.estimates().q[run.world.grid.number(cell)].argmax()]


def best_success(level):
    run = Run(level)
    policy = greedy_policy(computed_estimates(optimum(run.world, run.gamma).q))
    return chance_of(run.world, policy, run.world.goal_outcomes(), None)


def sweeps(name, plan=None):
    """Every sweep of the planner that the level opens with, or of another."""
    run = Run(built_in(name).level)
    made = [first_sweep(plan or run.level.view.plan, run.world.problem, run.gamma, run.estimates())]
    while not made[-1].converged:
        made.append(made[-1].following())
    return made


def mean_return(run, episodes):
    """While exploring, over this many more episodes."""
    returns = []
    run.on_episodes = lambda log: returns.extend(log[:, 0])
    run.advance(episodes=episodes)
    return np.mean(returns)


def test_every_built_in_level_is_in_the_course_and_has_its_lesson_checked():
    stems = {path.name.removesuffix(".toml") for path in files("assets").joinpath("levels").iterdir()}
    assert stems - {"order.txt"} == set(built_in_names()) == CHECKED


@pytest.mark.parametrize("name", built_in_names())
def test_a_lessons_words_fit_its_card_and_its_panel(name):
    level = built_in(name).level
    assert level.title and 0 < len(level.summary) <= 55 and 0 < len(level.lesson) <= 380


@pytest.mark.parametrize("name", built_in_names())
def test_the_coach_is_silent_at_every_stage_of_a_lesson(name):
    seeds = (1, 2, 3) if name in MAZES and name != "labyrinth" else ()
    for *meanwhile, last in (watched(name)[1], *(coached(Run(built_in(name).level, seed)) for seed in seeds)):
        assert not any(meanwhile)
        # SARSA's detour is that lesson's point, and once training is over the coach says why it is taken.
        # So is the error that a constant α leaves on the random walk.
        expected = {"cliff-sarsa": Trouble.CAUTIOUS, "random-walk": Trouble.ALPHA_TOO_HIGH}.get(name)
        assert (last and last.trouble) == expected


@lesson("two-ways-round")
@seeds
def test_a_walled_off_route_is_replaced_by_the_other(name, seed):
    run = trained(name, seed)
    assert destination(run) == "G" and (0, 4) in route(run)
    run.edit(painted(run.level, "#", (0, 4)))
    assert destination(retrained(run)) == "G" and (5, 3) in route(run)


@lesson("discount")
def test_each_extra_step_multiplies_the_value_by_gamma(name):
    run = trained(name)
    assert values(run)[2, 3:6] == approx([0.81, 0.9, 1])
    assert values(run)[0, 0] == approx(0.06, abs=0.005)
    assert values(retrained(run, gamma=0.99))[0, 0] == approx(0.99**27, abs=0.001)
    assert values(retrained(run, gamma=0.7))[0, 0] < 0.001


@lesson("grid-world")
def test_a_value_is_minus_the_distance_to_the_nearer_exit(name):
    distances = np.array([[0, 1, 2, 1], [1, 2, 1, 0], [2, 3, 2, 1]])
    assert values(watched(name)[0]) == approx(-distances, abs=0.01)


@lesson("random-policy")
def test_a_random_walker_mostly_loses_but_its_values_point_the_way(name):
    random = sweeps(name)[-1]
    floor = random.problem.grid.standing
    assert np.mean(random.values[floor] < 0) > 0.5
    assert random.problem.level.symbol(walk(random.problem, random.q)[-1]) == "G"
    for plan in ("value-iteration", "policy-iteration"):
        assert (sweeps(name, plan)[-1].values[floor] > 0).all()


@lesson("noisy-maze")
@seeds
def test_slip_sends_the_third_cell_the_long_way_round(name, seed):
    run = trained(name, seed)
    assert arrow(run, (2, 2)) == "left"
    assert arrow(retrained(run, slip=0.0), (2, 2)) == "up"


@lesson("keep-right")
@seeds
def test_keeping_right_is_safe_when_slips_only_go_left(name, seed):
    run = trained(name, seed)
    assert {(2, 6), (4, 3)} <= set(route(run)) and destination(run) == "G"
    assert best_success(run.level) == approx(1) == best_success(dragged(name, slip=0.4))
    assert best_success(run.level.replace(slip=Slip(left=0.1, right=0.1))) < 0.9


@lesson("step-reward")
@seeds
def test_the_step_reward_makes_it_careful_hasty_desperate_or_idle(name, seed):
    run = trained(name, seed)
    assert (0, 4) in route(run) and destination(run) == "G"
    assert (3, 4) in route(retrained(run, step_reward=-0.2)) and destination(run) == "G"
    assert route(retrained(run, step_reward=-3.0))[-1] == (2, 3)
    assert destination(retrained(run, step_reward=0.1)) not in "GH"


@lesson("near-or-far")
@seeds
def test_the_near_exit_wins_below_a_gamma_of_088(name, seed):
    run = trained(name, seed)
    assert destination(run) == "B"
    assert destination(retrained(run, gamma=0.87)) == "G"
    assert destination(retrained(run, gamma=0.89)) == "B"


@lesson("bridge")
@seeds
def test_the_bridge_is_crossed_only_when_the_floor_grips(name, seed):
    run = trained(name, seed)
    assert destination(run) == "G"
    assert [arrow(run, (2, column)) for column in (2, 4, 5, 6)] == ["left", "right", "right", "right"]
    assert destination(retrained(run, slip=0.04)) == "B"


@lesson("frozen-lake")
@seeds
def test_on_ice_arrows_point_away_from_a_hole(name, seed):
    run = trained(name, seed)
    assert [arrow(run, cell) for cell in ((1, 0), (2, 0), (2, 1), (3, 1))] == ["left", "up", "down", "right"]
    assert best_success(run.level) == approx(0.82, abs=0.005)


@lesson("windy")
def test_the_way_through_the_wind_takes_15_moves_by_the_top_and_the_far_side(name):
    cells = route(watched(name)[0])
    assert len(cells) - 1 == 15 and (0, 9) in cells and cells[-2:] == [(4, 8), (3, 7)]


@lesson("teleports")
def test_value_moves_one_step_a_sweep_and_jumps_through_portals(name):
    made = sweeps(name)
    maze = made[-1].problem
    cells = walk(maze, made[-1].q)
    assert {(0, 5), (4, 10)} <= set(cells) and maze.level.symbol(cells[-1]) == "G"
    for moves, cell in enumerate(reversed(cells[:-1]), 1):
        assert (
            made[moves - 1].values[maze.grid.number(cell)] == 0 < made[moves].values[maze.grid.number(cell)]
        )
    assert destination(watched(name)[0]) == "G"


@lesson("exploration")
@seeds
def test_without_exploration_the_far_room_is_hardly_seen(name, seed):
    assert destination(trained(name, seed)) == "B"
    run = trained(name, seed, epsilon=0.0)
    assert destination(run) == "G"
    assert run.estimates().tries().sum(axis=1).reshape(run.level.shape)[:, 8:].sum() < 0.001 * run.steps


@lesson("replay")
def test_replay_and_traces_spread_the_news_in_fewer_episodes(name):
    def informed(seed, **sliders):
        runs = Editing(Run(dragged(name, **sliders), seed)).runs
        for run in runs:
            run.advance(episodes=3)
        return [np.count_nonzero(values(run) > 0) for run in runs]

    for seed in SEEDS:
        (replayed, traced), plain = informed(seed), informed(seed, replay=0)[0]
        assert plain <= 3 and min(replayed, traced) >= 3 * plain


@lesson("cliff")
@seeds
def test_q_learning_walks_the_edge_and_falls_while_it_explores(name, seed):
    run = trained(name, seed)
    assert route(run) == [(3, 0), *((2, column) for column in range(12)), (3, 11)]
    assert mean_return(run, 5000) < -30
    assert retrained(run, epsilon=0.0).recent_return == -13


@lesson("cliff-sarsa")
def test_sarsa_earns_more_than_q_learning_until_exploration_stops(name):
    exploring, settled = [], []
    for seed in range(20):
        runs = Editing(Run(built_in(name).level, seed)).runs
        for run in runs:
            run.advance(episodes=100)
        exploring.append([mean_return(run, 400) for run in runs])
        for run in runs:
            run.edit(dragged(run.level, epsilon=0.0))
        settled.append([mean_return(run, 400) for run in runs])
    assert np.mean(exploring, axis=0) == approx([-25, -50], abs=5)  # Sutton & Barto, example 6.6
    sarsa, q_learning = np.mean(settled, axis=0)
    assert sarsa < q_learning == approx(-13, abs=0.1)


@lesson("shortcut")
@seeds
def test_only_the_curious_agent_takes_the_new_shortcut(name, seed):
    bench, gap = Editing(Run(built_in(name).level, seed)), (3, 8)
    steps = bench.run.tuning.budget
    for run in bench.runs:
        run.advance(steps)
        assert run.recent_return == 1
    bench.edit(painted(bench.level, ".", gap))
    shares = []
    for run in bench.runs:
        before = run.episodes
        run.advance(steps)
        shares.append(run.estimates().tries(run.world.grid.number(gap)).sum() / (run.episodes - before))
    assert shares[0] > 0.8 and shares[1] < 0.05


@lesson("foraging")
@seeds
def test_an_impatient_forager_stays_at_the_poor_patch(name, seed):
    run = trained(name, seed)
    assert destination(run) == "R" and run.episode_log.totals.terminated == 0
    assert destination(retrained(run, gamma=0.7)) == "p"
    assert values(run)[0, -1] > 3 * values(run)[1, 0]


@lesson("labyrinth")
def test_the_labyrinth_is_learned_from_the_centre_outwards(name):
    run = watched(name)[0]
    assert run.level.shape == (100, 100)
    assert greedy(run) > 0.95 * optimum(run.world, run.gamma).start_value
    early = Run(run.level)
    for _ in range(500):
        if values(early)[49, 40] < 0.1:
            early.advance(100_000)
    assert values(early)[49, 40] >= 0.1
    assert values(early)[run.world.grid.position(run.world.grid.starts[0])] < 0.001


@lesson("cart-pole", "cart-pole-duel", "ball", "helicopter")
def test_a_physical_world_is_mastered_by_default(name):
    run = watched(name)[0]
    assert greedy(run) > 0.85 * run.world.best_return


@lesson("bandit")
def test_a_greedy_gambler_stays_with_the_first_machine_that_pays(name):
    for seed in range(10):
        assert trained(name, seed, 50_000).estimates().q[0] == approx([0.3, 0.5, 0.7], abs=0.06)
    stuck = [trained(name, seed, 500, epsilon=0.0).estimates().q[0] for seed in range(60)]
    assert all(np.count_nonzero(q) == 1 for q in stuck)
    # The first to pay is C with a chance of 0.7 / (0.3 + 0.5 + 0.7).
    assert np.mean([q.argmax() == 2 for q in stuck]) == approx(7 / 15, abs=0.15)


@lesson("recycling-robot")
def test_only_a_patient_robot_recharges(name):
    def on_low_battery(run):
        return run.world.actions[run.estimates().q[run.world.state_numbers["low"]].argmax()]

    for seed in range(10):
        run = trained(name, seed, 100_000)
        assert on_low_battery(run) == "recharge"
        run.edit(dragged(run.level, gamma=0.5))
        run.advance(100_000)
        assert on_low_battery(run) == "wait"


@lesson("gambler")
def test_bold_play_is_best_only_against_the_odds(name):
    planned = sweeps(name)[-1]
    assert planned.values[50] == approx(0.4) and planned.estimates.q[50].argmax() + 1 == 50
    mdp = Run(built_in(name).level).world.mdp
    assert policy_values(mdp, 1.0, 1.0 * mdp.feasible * (np.arange(50) == 0))[50] < 1e-6
    kind = optimum(Run(dragged(name, heads=0.55)).world, 1.0).q
    assert (kind[1:100, 0] == kind[1:100].max(axis=1)).all() and kind[50, 0] > kind[50, 49] + 0.4


@lesson("blackjack")
def test_monte_carlo_sticks_on_14_only_against_a_weak_dealer(name):
    for run in (watched(name)[0], *(trained(name, seed, 3_000_000) for seed in (1, 2, 3))):
        states = [run.world.state_numbers[f"hard 14, dealer {card}"] for card in (*range(2, 11), "A")]
        chosen = [run.world.actions[action] for action in run.estimates().q[states].argmax(axis=1)]
        assert chosen == ["stick"] * 5 + ["hit"] * 5
    assert optimum(run.world, 1.0).start_value == approx(-0.043, abs=5e-4)


@lesson("traffic-lights")
def test_the_lights_beat_a_timer_and_neglect_a_street_that_does_not_count(name):
    def waits(run):
        return waits_under(greedy_policy(run.estimates()), run.level.rates)

    for seed in range(6):
        run = trained(name, seed, 1_000_000)
        fair, chosen = waits(run), run.estimates().q.argmax(axis=1).reshape(11, 11, 2)
        assert greedy(run) == approx(optimum(run.world, run.gamma).start_value, rel=0.02)
        assert (fair.mean, best_timer(run.level.rates).waits.mean) == approx((8, 14), abs=0.5)
        assert (chosen[1:4, :4, 0] == 0).all() and (chosen[0, 1:4, 0] == 1).all()
        run.edit(dragged(run.level, side_wait_reward=0.0))
        run.advance(1_000_000)
        assert waits(run).by_road == approx([fair.by_road[0] - 1, 120], rel=0.15)


@lesson("chess")
def test_chess_begins_by_giving_the_rook_away_and_ends_by_counting_the_moves_to_mate(name):
    for seed in range(3):
        assert trained(name, seed, 20_000).recent_return < -100
    run = watched(name)[0]
    best = optimum(run.world, run.gamma)
    assert greedy(run) == approx(best.start_value, rel=0.02)
    learned = run.estimates().values()
    assert np.mean(learned.round() == best.q.max(axis=1)) > 0.999 and learned.min().round() == -16


def compared(level, names, seeds, ends, *measure):
    """Each method's mean between these episodes."""
    contenders = [Contender(name, level.replace(agent=changed(level.agent, name=name))) for name in names]
    results = conduct(Experiment(contenders, range(seeds), ends[-1], False, *measure))
    return results.means(measure[0], ends).mean(axis=1)


@lesson("random-walk")
def test_monte_carlos_error_stays_three_times_tds_and_both_fall_with_alpha(name):
    usual, lower = (
        compared(dragged(name, alpha=alpha), ("td", "monte-carlo"), 12, (150, 300), "error")[:, 0]
        for alpha in (0.1, 0.03)
    )
    assert 2.3 < usual[1] / usual[0] < 3.7 and (lower < 0.8 * usual).all()


@lesson("maximisation-bias")
def test_q_learning_takes_the_bad_bets_nine_times_in_ten_and_double_q_learning_soon_does_not(name):
    single, double = compared(
        dragged(name), ("q-learning", "double-q"), 60, (15, 30, 60, 80), "share", ("A", "left")
    )
    assert single[0] == approx(0.9, abs=0.07) and single[2] > 0.4 and double[2] < 0.15
