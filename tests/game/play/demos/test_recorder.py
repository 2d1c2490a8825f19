import numpy as np
import pytest
from msgspec.structs import replace

from agents.support.declare import changed
from agents.values.estimates import Estimates
from game.files.demos.reader import Demo
from game.files.levels import open_level
from game.play.demos.recorder import Recorder
from game.play.demos.transitions import Gap, best_run, transitions
from game.play.move_log import MoveLog
from game.play.session.trainer import Trainer
from game.play.snapshot import Counters, Pane, Snapshot
from game.play.training.run import Run
from game.ui.numbers import rounded
from tests.demo_samples import CORRIDOR, demo_of, every_part, moves_in, right, stepped


def test_a_snapshot_seen_twice_gives_its_moves_once(tmp_path):
    snapshot = stepped(right(0), 1)
    assert moves_in(Demo(demo_of(tmp_path, [snapshot] * 5))) == [right(0)]


def test_nothing_is_stored_while_nothing_changes(tmp_path):
    still = replace(next(every_part()), moves=())
    sizes = [
        demo_of(tmp_path, (replace(still) for _ in range(frames)), 0.1).stat().st_size for frames in (1, 600)
    ]
    assert sizes[0] == sizes[1]


@pytest.mark.parametrize(("rows", "fewest", "most"), [(72, 40, 51), (90_000, 2, 3)])
def test_tables_are_copied_at_most_five_times_a_second_and_less_when_big(rows, fewest, most):
    takes, estimates = [], Estimates(np.zeros((rows, 4)), np.zeros((rows, 4), int))
    recorder, actors = Recorder(takes.append), stepped(right(0), 0).panes[0].actors
    for frame in range(600):
        pane = Pane("", (replace(actors[0], serial=frame),), estimates)
        recorder.see(frame / 60, Snapshot(CORRIDOR, (pane,)))
    assert fewest <= sum(take.tables[0] is not None for take in takes) <= most


@pytest.mark.parametrize("name", ["q-learning", "dyna-q", "actor-critic"])
def test_every_shown_step_replays_with_its_exact_cell_in_any_order(tmp_path, name):
    level = open_level("two-ways-round").level
    trainer, rows = Trainer([Run(level.replace(agent=changed(level.agent, name=name)))], MoveLog()), []

    def watched():
        for frame in range(90):
            if frame < 70:
                trainer.watch()
            else:
                trainer.history.step_back()
            shown = replace(trainer.shown(), pace=0.05)
            row, column = shown.panes[0].actors[0].move.state
            rows.append((row * 12 + column, shown.panes[0].estimates.copy(), shown.panes[0].step_detail))
            yield shown

    demo = Demo(demo_of(tmp_path, watched(), 0.05))
    for frame in [*range(90), *np.random.default_rng(0).permutation(90)]:
        pane, (row, estimates, step_detail) = demo.at(frame * 0.05 + 0.01).snapshot.panes[0], rows[frame]
        assert pane.step_detail == step_detail
        assert pane.estimates.q[row].tolist() == estimates.q[row].tolist()
        assert np.allclose(pane.estimates.q, estimates.q, rtol=4e-4)
        assert np.array_equal(pane.estimates.known(), estimates.known())


def test_fast_training_leaves_one_gap_of_the_steps_not_shown():
    fast = [Snapshot(CORRIDOR, (), counters=Counters(steps)) for steps in (400, 1001)]
    shown = [stepped(right(0), 1), *fast, stepped(right(2), 1002), replace(fast[0], counters=Counters(1010))]
    assert [event for *_, event in transitions(enumerate(shown))] == [right(0), Gap(1000), right(2), Gap(8)]


def test_the_ghost_is_a_players_best_whole_episode_before_the_agents():
    def best(*moves):
        found = best_run(enumerate(map(stepped, moves, range(99))))
        return found and list(found.moves)

    agent, human = ([right(column, actor) for column in range(3)] for actor in ("agent", "human"))
    slow = [replace(human[0], next_state=(0, 0)), *human]
    assert best(*agent[1:], agent[0], agent[2], agent[0], human[1], agent[2]) is None
    assert best(*agent) == agent
    assert best(*agent, *slow) == slow
    assert best(*slow, *human, *slow) == human


def test_a_big_table_is_kept_as_it_was_when_training_was_let_go_on():
    takes, estimates = [], Estimates(np.ones((90_000, 4)), np.ones((90_000, 4), int))
    recorder = Recorder(takes.append)
    recorder.see(0, Snapshot(CORRIDOR, (Pane(estimates=estimates),)))
    while recorder.copying:
        pass
    estimates.q[:] = estimates.visits[:] = 2
    assert (takes[0].tables[0].q == 1).all() and (takes[0].tables[0].visits == 1).all()


def test_a_replay_shows_no_more_digits_than_it_kept(tmp_path):
    estimates = Estimates(np.full((4, 4), 1.23456), np.ones((4, 4), int))
    replayed = Demo(demo_of(tmp_path, [Snapshot(CORRIDOR, (Pane(estimates=estimates),))])).at(0).snapshot
    assert rounded(replayed.panes[0].estimates.q[0, 0], replayed.digits) == "1.235"
