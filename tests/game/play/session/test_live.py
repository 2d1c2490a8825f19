import math
import threading
import time

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from agents.catalogue import METHODS, Settings
from agents.values.estimates import Estimates
from game.files.levels import built_in
from game.files.own_agent import load_method, template
from game.play.evaluation.measures import greedy_return
from game.play.session.greedy_curve import GreedyCurve
from game.play.session.live import Live
from game.play.training.curve import Curve
from game.play.training.run import Run
from game.worlds.catalogue import level_from
from game.worlds.finite.maze.edits import resize, toggle_walls

MAZE = built_in("two-ways-round").level


def ready(live):
    while not live.ready:
        live.update(0, 0)
        time.sleep(0.005)
    return live


def play(live, seconds):
    """On a simulated clock, with no limit to a frame's work."""
    for _ in range(round(seconds * 60)):
        live.update(1 / 60, math.inf if live.rate < math.inf else 0)


def live_on(level, seed=0, name="q-learning"):
    return ready(Live(Run(level, seed, METHODS[name])))


def test_the_automatic_speed_starts_slowly_and_has_learned_in_twenty_seconds():
    live = live_on(MAZE)
    play(live, 2)
    assert live.run.steps <= 20
    play(live, 18)
    assert live.run.steps >= live.run.tuning.budget
    assert live.rate == live.pacer.real_time
    assert live.run.estimates().values(live.run.world.grid.starts[0]) == pytest.approx(-0.02, abs=0.05)


@pytest.mark.parametrize("name", ["two-ways-round", "cart-pole"])
def test_one_seed_gives_one_table_at_any_mix_of_speeds(name):
    live = live_on(built_in(name).level, seed=3)
    for rung in (0, 4, len(live.pacer.ladder) - 1, 2, 8):
        live.pacer.choose(rung)
        play(live, 0.3)
        live.step()
        live.step_back()
        live.toggle_pause()
    alone = Run(live.level, 3)
    alone.advance(live.run.steps)
    assert np.array_equal(alone.estimates().q, live.run.estimates().q)


@pytest.mark.parametrize("method", ["q-learning", "q-lambda", "actor-critic", "monte-carlo"])
def test_stepping_back_shows_each_earlier_table_and_changes_nothing(method):
    live, seen = live_on(built_in("noisy-maze").level, name=method), []
    for _ in range(230):
        seen.append((live.run.estimates().copy(), live.run.actor()))
        live.step()
    now = live.run.estimates().q.copy()
    for estimates, actor in reversed(seen[-200:]):
        assert live.step_back()
        pane = live.snapshot().panes[0]
        assert pane.actors == (actor,)
        assert np.array_equal(pane.estimates.q, estimates.q)
        assert np.array_equal(pane.estimates.values(), estimates.values())
        assert np.array_equal(pane.estimates.tries(), estimates.tries())
    for _ in range(200):
        live.step()
    assert live.run.steps == 230
    assert np.array_equal(live.run.estimates().q, now)


def test_a_big_table_is_copied_over_several_frames_before_steps_are_watched(monkeypatch):
    monkeypatch.setattr("game.play.session.rewind._ENTRIES_AT_ONCE", 40)
    live = live_on(MAZE)
    live.run.advance(5000)
    live.pacer.chosen, frames, before = 60.0, 0, live.run.estimates().copy()
    while live.run.steps == 5000:
        live.update(1 / 50, 0)
        frames += 1
    assert frames == math.ceil(len(before.q) / 10) and live.step_back()
    shown = live.snapshot().panes[0].estimates
    assert np.array_equal(shown.q, before.q) and np.array_equal(shown.tries(), before.tries())


def test_pausing_from_full_speed_leaves_two_hundred_steps_to_go_back_through():
    live = live_on(MAZE)
    live.pacer.chosen = 1e5
    play(live, 0.1)
    live.toggle_pause()
    play(live, 0.1)
    last = live.run.steps
    assert all(live.step_back() for _ in range(200))
    assert live.snapshot().counters.steps == last - 200


def test_the_agent_learns_from_a_person_at_the_wheel_and_then_carries_on():
    live = live_on(level_from({"map": "S.G", "slip": {}, "step_reward": -1, "agent": {"alpha": 0.5}}))
    live.steer(1, 0)
    live.steer(1, 0)
    play(live, 1)
    assert live.run.estimates().q[:2, 1].tolist() == [-0.5, 0.5]
    assert [move.actor for move in live.snapshot(0).moves] == ["human", "human"]
    play(live, 1)
    assert live.run.steps > 2


def test_forgetting_changing_the_agent_and_resizing_can_all_be_undone():
    live = live_on(MAZE)
    live.run.advance(5000)
    learned = live.run.estimates().q.copy()
    live.edit(resize(MAZE, 4, 20))
    assert np.array_equal(live.run.estimates().q.reshape(4, 20, 4)[:, :12], learned.reshape(6, 12, 4)[:4])
    live.restart("forgetting")
    live.restart("agent", method=METHODS["sarsa"])
    assert not live.run.estimates().q.any()
    assert [live.travel(back=True) for _ in range(4)] == ["agent", "forgetting", "edit", None]
    assert live.level == MAZE
    assert np.array_equal(live.run.estimates().q, learned)
    assert [live.travel(back=False) for _ in range(3)][-1] == "agent"
    assert live.run.method.name == live.level.agent.name == "sarsa"


def test_an_edit_keeps_values_and_visits_and_raises_exploration():
    live = live_on(MAZE)
    live.run.advance(300_000)
    before, alpha = live.run.estimates().copy(), live.run.learner.usual_alpha
    live.edit(toggle_walls(MAZE, [(0, 2)]))
    after = live.run.estimates()
    assert np.array_equal(after.q, before.q)
    assert np.array_equal(after.tries(), before.tries())
    assert live.run.settings.epsilon >= 0.5
    assert live.run.learner.usual_alpha > alpha


def test_a_split_view_starts_two_agents_on_one_seed_and_charts_both():
    live = live_on(built_in("cliff").level, seed=4)
    live.run.advance(100)
    live.edit(live.level.replace(view=replace(live.level.view, beside="sarsa")))
    ready(live).pacer.chosen = 1e5
    play(live, 0.2)
    live.toggle_pause()
    sarsa = Run(live.level, 4, METHODS["sarsa"])
    sarsa.advance(live.run.steps)
    assert np.array_equal(sarsa.estimates().q, live.runs[1].estimates().q)
    assert [series.label for series in live.snapshot().chart.series] == ["Q-learning", "SARSA"]


def beside(live, name):
    live.edit(live.level.replace(view=replace(live.level.view, beside=name)))


@pytest.mark.parametrize("name", ["", "exact"])
def test_leaving_a_split_view_dismisses_the_second_agent_and_keeps_the_first(name):
    live = live_on(MAZE)
    beside(live, "sarsa")
    first = live.run
    beside(live, name)
    assert live.runs == [first]
    live.travel(back=True)
    assert [run.method.name for run in live.runs] == ["q-learning", "sarsa"]


def test_resizing_keeps_what_both_agents_of_a_split_view_learned_and_their_visits():
    live = live_on(MAZE.replace(view=replace(MAZE.view, beside="sarsa")))
    for run in live.runs:
        run.advance(20_000)
    live.edit(toggle_walls(live.level, [(0, 2)]))
    before = [run.estimates().copy() for run in live.runs]
    live.edit(resize(live.level, 7, 12))
    for run, estimates in zip(live.runs, before, strict=True):
        assert np.array_equal(run.estimates().q[:72], estimates.q)
        assert np.array_equal(run.estimates().tries()[:72], estimates.tries())


def test_undoing_a_slider_puts_a_decayed_epsilon_back():
    live = live_on(MAZE.replace(agent=Settings(epsilon_decay=0.5)))
    live.run.advance(episodes=3)
    live.edit(live.level.replace(agent=Settings(epsilon=0.7)))
    assert live.run.settings.epsilon == 0.7
    live.travel(back=True)
    assert live.run.settings.epsilon == 1 / 8


def test_an_episode_that_an_edit_interrupts_is_on_no_curve():
    live = live_on(level_from({"map": "S.G", "slip": {}, "step_reward": -3, "agent": {"gamma": 1}}))
    live.steer(1, 0)
    live.edit(live.level.with_setting("step_reward", -1))
    for _ in range(3):
        live.steer(1, 0)
    assert (live.run.episodes, list(live.run.recent)) == (2, [0])
    assert live.run.curve.points().tolist() == [[2, 0]]


def test_a_kept_curve_of_returns_is_dropped_once_its_level_charts_lengths():
    run = Run(level := level_from({"map": "S.G", "slip": {}, "step_reward": -3}))
    run.step(1), run.step(1)
    run = Run.resume(run.checkpoint())
    run.edit(level.replace(view=replace(level.view, chart="length")))
    run.step(1), run.step(1)
    assert (run.curve.points().tolist(), run.curve_before_edit) == ([[2, 2]], None)


def test_the_count_of_extra_updates_ignores_another_methods_switch():
    settings = Settings(name="dyna-q", planning_steps=5, replay=1, replay_only=True)
    run = Run(MAZE.replace(agent=settings))
    run.step()
    assert run.last[1].extra == "5 planned"


def test_the_curve_and_its_reference_line_share_one_discount():
    live = live_on(level_from({"map": "S.G", "slip": {}, "step_reward": 0, "agent": {"gamma": 0.5}}))
    live.pacer.paused = True
    live.steer(1, 0)
    live.steer(1, 0)
    while live.evaluator.optimum is None:
        live.update(0, 0)
    chart = live.snapshot().chart
    assert (chart.best, chart.series[0].points) == (0.5, ((1, 0.5),))


@given(st.lists(st.lists(st.integers(-9, 9), min_size=1, max_size=300), min_size=1, max_size=8))
def test_a_curves_points_are_the_means_of_their_episodes(batches):
    curve, returns = Curve(), np.concatenate(batches).astype(float)
    for batch in batches:
        curve.add(np.array(batch, float), curve.count + 1.0 + np.arange(len(batch)))
    ends, means = curve.points().T
    assert ends[-1] == len(returns)
    assert means == pytest.approx([part.mean() for part in np.split(returns, ends[:-1].astype(int))])


def test_a_curve_stays_small_however_long_training_goes_on():
    curve, greedy = Curve(), GreedyCurve()
    for batch in range(300):
        curve.add(np.zeros(10_000), curve.count + 1.0 + np.arange(10_000))
        greedy.add(curve.count, batch)
    assert len(curve.points()) < 130
    assert len(greedy.points) < 100


def test_an_own_agents_endless_loop_is_stopped_at_its_line(tmp_path, monkeypatch):
    monkeypatch.setattr("game.play.student.watchdog.PATIENCE", 0.3)
    source = template().decode().replace("terminated):", "terminated):\n        while True: self.spins = 1")
    (path := tmp_path / "mine.py").write_text(source, "utf-8")
    live = ready(Live(Run(MAZE, method=load_method(path))))
    live.step()
    line = source.splitlines().index("        while True: self.spins = 1") + 1
    assert f"mine.py: line {line}: EndlessLoop" in live.fault


def test_the_agent_moves_from_the_cell_in_which_it_is_drawn():
    level, cells = built_in("grid-world").level, set()
    for seed in range(8):
        fresh = Run(level, seed)
        cells.add(drawn := fresh.actor().pose)
        assert fresh.step().state == drawn
        resumed = Run.resume(fresh.checkpoint())
        assert resumed.actor().pose == resumed.step().state
        resumed.edit(toggle_walls(level, [tuple(map(int, resumed.actor().pose))]))
        if not resumed.last[0].terminated:
            assert resumed.actor().pose == resumed.step().state
    assert len(cells) > 3


def test_a_start_that_is_moved_before_the_first_step_takes_the_agent_along():
    run = Run(level_from({"map": "S..G"}))
    run.edit(run.level.replace(map="..SG\n"))
    assert run.actor().pose == (0, 2) == run.step().state


def test_a_person_sees_where_an_episode_starts_before_steering_from_there():
    live = live_on(level_from({"map": "...G", "slip": {}, "start": "anywhere"}))
    for _ in range(20):
        drawn, steps = live.snapshot().panes[0].actors[0].pose, live.run.steps
        live.steer(1, 0)
        assert live.run.steps == steps or live.run.last[0].state == drawn
    assert live.run.episodes >= 5


@pytest.mark.parametrize("stepping", [False, True])
def test_a_big_table_is_judged_as_it_was_between_two_steps(monkeypatch, stepping):
    monkeypatch.setattr("game.play.session.evaluator._QUICK_TO_COPY", 0)
    live, gate, copy, threads = live_on(MAZE), threading.Event(), Estimates.copy, set()

    def slow_copy(estimates):
        if threading.current_thread() is not threading.main_thread():
            threads.add(gate.wait(60))
        return copy(estimates)

    monkeypatch.setattr(Estimates, "copy", slow_copy)
    live.pacer.chosen = 600.0
    while not live.evaluator.copying:
        play(live, 1 / 60)
        time.sleep(0.002)
    steps = live.run.steps
    play(live, 0.5)
    assert live.run.steps == steps
    live.toggle_pause()
    live.trainer.owed_history = 0
    if stepping:
        live.step()
    gate.set()
    while live.evaluator.evaluation is None:
        play(live, 1 / 60)
        time.sleep(0.002)
    assert threads and live.evaluator.evaluation.steps == steps + stepping
    assert live.evaluator.evaluation.returns == (greedy_return(live.run.world, live.run.estimates(), 1.0, 0),)


def test_stepping_back_judges_the_table_on_show():
    live = live_on(level_from({"map": "S.G", "slip": {}, "step_reward": 0, "agent": {"alpha": 1}}))
    live.toggle_pause()
    for _ in range(2):
        live.steer(1, 0)
    while live.evaluator.behind(live.runs):
        live.update(0, 0)
    assert live.snapshot().counters.optimal_moves == 0.5
    live.step_back()
    assert live.snapshot().counters.optimal_moves == 0


def test_a_step_straight_after_full_speed_is_one_step_and_is_shown():
    live = live_on(MAZE)
    live.pacer.chosen = 1e5
    play(live, 0.1)
    steps = live.run.steps
    live.step()
    assert live.snapshot().pace
    play(live, 0.1)
    assert live.run.steps == steps + 1


def test_taking_a_snapshot_changes_nothing():
    live = Live(Run(built_in("cliff").level))
    while not live.ready:
        live.update(0, 0)
    live.step()
    live.step()
    assert [len(live.snapshot(after).moves) for after in (0, 0, 1, 2, None)] == [2, 2, 1, 0, 0]


@pytest.mark.parametrize("rate", [6000.0, math.inf])
def test_the_frame_in_which_the_wheel_is_let_go_still_runs_at_a_persons_pace(rate):
    live = live_on(built_in("cart-pole").level)
    live.pacer.chosen = rate
    live.steer(1, 0)
    most = math.ceil(0.1 * live.rate) * live.run.world.shape.lanes
    while live.steered:
        before = live.run.steps
        live.update(0.1, 0)
        assert live.run.steps - before <= most
