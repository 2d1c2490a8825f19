"""Training outlives a quit. Each `sitting` is one start of the game."""

import errno
import shutil
import tempfile
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from agents.support.declare import changed
from game.api.settings import with_method
from game.files import kept_agents as store
from game.files import library
from game.files.kept_agents import kept_agents
from game.files.levels import built_in, built_in_names, open_file
from game.files.own_agent import load_method, template
from game.files.saved_agents import load_agent
from game.play.training.run import Run
from game.worlds.catalogue import level_from
from game.worlds.finite.maze.edits import new_level, resize
from tests.playing import Player

CLIFF = built_in("cliff")
copy_folder = partial(shutil.copytree, copy_function=shutil.copyfile)  # Wine lacks the call that copy2 makes


def quiet(player):
    """Until nothing is left to save or load."""
    for _ in range(3):
        player.settle()


@contextmanager
def sitting():
    player = Player((1024, 600))
    quiet(player)
    yield player
    assert player.close() == []


def enter(player, opened, *more, **options):
    document = player.app.go.level(opened, *more, **options)
    document.live.pacer.paused = True
    quiet(player)
    return document.live


def train(player, opened, steps=3000, *more, **options):
    live = enter(player, opened, *more, **options)
    for run in live.runs:
        run.advance(steps)
    return live.run.estimates().q.copy()


def card(player, title):
    return next(card for card in player.scene.shelf.cards if card.title == title)


def take(player, chosen, key="enter"):
    """Open a card by keyboard, with the clock stopped."""
    player.scene.gui.focus = chosen.name
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("game.play.session.live.Live.update", lambda *_: None)
        player.press(key)
        quiet(player)
    player.live.pacer.paused = True
    return player.live


def steps_kept():
    return sorted(kept.steps for kept in kept_agents())


@pytest.mark.parametrize("name", ["labyrinth", "cart-pole"])
def test_every_level_is_offered_again_after_a_glance_at_another(name):
    with sitting() as player:
        learned = train(player, built_in(name), 2560)
        train(player, CLIFF, 3)
    with sitting() as player:
        offered = card(player, built_in(name).title)
        assert offered.agent.steps == 2560
        live = take(player, offered)
        assert live.run.steps == 2560 and np.array_equal(live.run.estimates().q, learned)
        assert "2,560 steps" in player.app.toast.text and not player.app.documents.all[0].unsaved
        live.run.advance(256)
    assert steps_kept() == [3, 2816]


def test_a_big_maze_is_saved_while_it_learns_and_carries_on():
    big = library.save_as(new_level(450, 450), "Big")
    with sitting() as player, pytest.MonkeyPatch.context() as patch:
        patch.setattr("game.ui.library.autosave.PERIOD", 0.5)
        enter(player, big).pacer.paused = False
        player.until(kept_agents)
        player.live.pacer.paused = True
        steps = player.live.run.steps
    with sitting() as player:
        assert take(player, card(player, "Big")).run.steps == steps > 0


@pytest.mark.parametrize("afresh", ["in the level", "from home"])
def test_starting_afresh_and_quitting_costs_no_training(afresh):
    with sitting() as player:
        learned = train(player, CLIFF)
    for steps in (10, 20, 30):
        with sitting() as player:
            if afresh == "from home":
                take(player, card(player, CLIFF.title), "r")
            else:
                enter(player, CLIFF)
                player.press("r")
            assert player.live.run.steps == 0
            player.live.run.advance(steps)
    assert steps_kept() == [30, 3000]
    with sitting() as player:
        assert np.array_equal(enter(player, CLIFF).run.estimates().q, learned)
    with sitting() as player:
        player.press("a", "down")
        player.scene.options[1].action()
        player.until(lambda: player.app.documents.all)
        assert "after 30 steps" in player.app.toast.text


def test_an_agent_that_is_forgotten_before_it_was_ever_saved_is_kept():
    with sitting() as player:
        train(player, CLIFF)
        player.press("r")
    assert steps_kept() == [3000]


def test_a_draft_that_was_resized_while_paused_has_its_agent():
    with sitting() as player:
        train(player, CLIFF)
        player.live.edit(resize(player.live.level, 6, 14))
        learned = player.live.run.estimates().q.copy()
    for _ in range(2):
        with sitting() as player:
            assert player.scene.card.draft and player.scene.card.agent.steps == 3000
            assert (
                np.array_equal(take(player, player.scene.card).run.estimates().q, learned) and learned.any()
            )
            assert player.live.run.steps == 3000 and "after 3,000 steps" in player.app.toast.text
    with sitting() as player:
        assert enter(player, CLIFF).run.steps == 3000


@pytest.mark.parametrize("saved_before", [0, 500])
def test_an_agent_of_another_gamma_stays_with_its_draft(saved_before):
    discount = built_in("discount")
    with sitting() as player:
        train(player, discount, saved_before)
    with sitting() as player:
        live = enter(player, discount)
        live.edit(live.level.replace(agent=changed(live.level.agent, gamma=0.7)))
        live.run.advance(3000)
    with sitting() as player:
        [draft, unedited] = [one for one in player.scene.shelf.cards if one.title == discount.title]
        assert [kept.steps for kept in unedited.edited] == [saved_before + 3000]
        run = take(player, unedited).run
        assert (run.gamma, run.steps) == (0.9, saved_before)
        player.press("escape")
        quiet(player)
        run = take(player, draft).run
        assert (run.gamma, run.steps) == (0.7, saved_before + 3000)


def test_after_a_kill_a_draft_has_the_agent_of_the_last_save(home, tmp_path, monkeypatch):
    with sitting() as player:
        train(player, CLIFF)
        player.live.edit(player.live.level.replace(step_reward=-2.0))
        quiet(player)
        player.live.edit(player.live.level.replace(step_reward=-3.0))
        player.frames()
        player.app.documents.all[0].keeper.flush()
        copy_folder(home, tmp_path / "as the kill left it")
    monkeypatch.setenv("QARCADE_HOME", str(tmp_path / "as the kill left it"))
    with sitting() as player:
        live = take(player, player.scene.card)
        assert (live.level.step_reward, live.run.steps) == (-3, 3000)


def test_a_level_dropped_for_room_comes_back_with_its_agent(monkeypatch):
    monkeypatch.setattr("game.ui.library.document._KEPT_DESKS", 1)
    with sitting() as player:
        learned = train(player, CLIFF)
        player.app.go.level(built_in("windy"))
        assert np.array_equal(enter(player, CLIFF).run.estimates().q, learned)


def test_a_renamed_level_keeps_its_agent_and_a_deleted_one_takes_it_along():
    first = library.save_as(new_level(3, 4), "First")
    with sitting() as player:
        train(player, first)
    library.rename(first.path, "Second")
    with sitting() as player:
        assert player.scene.card.title == "Second"
        player.press("delete")
        quiet(player)
        assert not any(card.agents for card in player.scene.shelf.cards)
        player.press("ctrl+z")
        quiet(player)
        assert take(player, card(player, "Second")).run.steps == 3000


def test_an_imported_map_is_offered_without_its_file_and_can_be_deleted(tmp_path):
    (path := tmp_path / "lake.txt").write_text("SFFF\nFHFH\nHFFG")
    with sitting() as player:
        train(player, open_file(path))
    with sitting() as player:
        assert train(player, open_file(path), 5).any() and player.live.run.steps == 3005
    path.unlink()
    with sitting() as player:
        player.press("delete")
        quiet(player)
        assert not kept_agents()
        player.press("ctrl+z")
        quiet(player)
        assert take(player, card(player, "lake")).run.steps == 3005


def test_both_agents_of_a_split_view_carry_on():
    level = CLIFF.level.replace(view=type(CLIFF.level.view)(beside="sarsa"))
    split = library.save_as(level, "Split")
    with sitting() as player:
        train(player, split)
    with sitting() as player:
        runs = enter(player, split).runs
        assert [(run.method.name, run.steps) for run in runs] == [("q-learning", 3000), ("sarsa", 3000)]


def test_a_students_code_runs_only_when_it_is_named_again(tmp_path, home):
    ran = tmp_path / "ran"
    (path := tmp_path / "mine.py").write_bytes(template() + f"open({str(ran)!r}, 'w').close()".encode())
    with sitting() as player:
        learned = train(player, CLIFF, 300, Run(CLIFF.level, method=load_method(path)))
    ran.unlink()
    with sitting() as player:
        [kept] = card(player, CLIFF.title).agents
        assert enter(player, CLIFF).run.steps == 0
        player.app.resuming.open(kept)
        player.until(lambda: player.live.run.steps >= 300)
        assert not player.live.run.method.by_student and not ran.exists()
    with sitting() as player:
        run = enter(player, CLIFF, Run(CLIFF.level, method=load_method(path))).run
        assert run.method.name == "mine.py" and np.array_equal(run.estimates().q, learned)


def test_two_copies_that_carry_on_the_same_agent_keep_both_results():
    with sitting() as player:
        train(player, CLIFF)
    with sitting() as second, sitting() as first:
        train(first, CLIFF, 9000), train(second, CLIFF, 1)
    assert steps_kept() == [3001, 12_000]


def test_a_full_disk_is_told_once_and_loses_neither_the_old_agent_nor_the_new(home, tmp_path, monkeypatch):
    with sitting() as player:
        train(player, CLIFF)
    write = Path.write_bytes

    def full(path, data):
        if path.is_relative_to(home):
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, data)

    monkeypatch.setattr(Path, "write_bytes", full)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    player = Player()
    train(player, CLIFF, 500)
    player.press("escape")
    quiet(player)
    assert "no space left" in player.app.toast.text and not player.scene.dialog
    [problem], [rescued] = player.close(), tmp_path.glob("*.agent")
    assert str(rescued) in str(problem) and load_agent(rescued).steps == 3500 and steps_kept() == [3000]


def test_a_damaged_agent_is_named_and_the_next_best_is_taken():
    for steps in (3000, 40):
        with sitting() as player:
            train(player, CLIFF, steps, afresh=True)
    damaged = kept_agents()[1].path
    damaged.write_bytes(damaged.read_bytes()[:-5])
    with sitting() as player:
        assert enter(player, CLIFF).run.steps == 40 and damaged.name in player.app.toast.text


def keep(steps, width, time):
    run = Run(level := new_level(3, width))
    run.advance(steps)
    return store.keep([run.checkpoint()], run.method, store.Place(type(CLIFF)(level, "maze")), time, None)


def test_over_the_budget_short_trainings_go_first_and_then_the_oldest(home, monkeypatch):
    for time, steps in enumerate((5000, 4000, 50, 3000)):
        keep(steps, 4 + time, time)
    used = sum(path.stat().st_size for path in (home / "agents" / "kept").iterdir())
    monkeypatch.setattr(store, "BUDGET", used)
    keep(1, 3, 10)
    assert steps_kept() == [1, 3000, 4000, 5000]
    monkeypatch.setattr(store, "MOST_KEPT", 3)
    keep(2, 3, 11)
    assert steps_kept() == [2, 3000, 4000]


def test_pruning_clears_what_a_kill_left_and_spares_a_newer_versions_files(home):
    half, newer = keep(10, 4, 1), keep(20, 5, 2)
    half.description_path.unlink()
    newer.description_path.write_text('{"format": 2}')
    (mine := home / "agents" / "kept" / "mine.agent").write_bytes(b"put here by hand")
    keep(30, 6, 3)
    assert steps_kept() == [30] and not half.path.exists() and newer.path.exists() and mine.exists()


def test_a_level_is_known_again_by_whichever_way_it_is_opened():
    levels = [built_in(name).level for name in built_in_names()]
    levels += [resize(CLIFF.level, 6, 14).replace(step_reward=-2)]
    for level in levels:
        ways = level, with_method(level, None, print)[0], open_file(library.save_as(level, "Copy").path).level
        assert len(set(map(store.key_of, ways))) == 1
    assert len(set(map(store.key_of, levels))) == len(levels)


def test_an_agent_kept_in_format_1_carries_on(home):
    copy_folder(Path(__file__).parents[2] / "fixtures" / "kept-1", home / "agents" / "kept")
    with sitting() as player:
        assert enter(player, library.save_as(level_from({"map": "S.G"}), "Mine")).run.steps == 50
