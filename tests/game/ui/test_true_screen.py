"""Two things on screen that tell of the same thing agree."""

from dataclasses import replace

import numpy as np
import pygame
import pytest

from agents.support.declare import changed
from game.files.levels import built_in
from game.files.own_agent import load_method, template
from game.play.snapshot import StepDetail
from game.play.training.run import Run
from game.ui.panels.formula import change_story, terms_of
from game.ui.theme import HINT_BAR
from game.worlds.catalogue import level_from
from tests.on_screen import read, texts, written

SCALES = {
    "tiny": {"map": "S.G", "step_reward": 0, "slip": {}, "cells": {"G": {"reward": 1e-8}}},
    "faint": {"map": "S" + "." * 30 + "G", "step_reward": 0, "slip": {}, "agent": {"gamma": 0.5}},
    "huge": {"map": "S..\n.HG", "step_reward": -4e4, "cells": {"G": {"reward": 1e6}, "H": {"reward": -1e6}}},
}


def level_with(name, /, **settings):
    level = built_in(name).level
    return level.replace(agent=changed(level.agent, **settings))


def after(label, shown):
    return shown[shown.index(label) + 1]


def test_the_chart_ends_at_the_episode_counter_even_when_stepping_back(player):
    live = player.open(level_with("foraging", episode_limit=3, random_starts=0.8)).live
    live.run.advance(episodes=1000)
    assert live.run.curve.count < 300
    player.press(*"....")
    for episodes, keys in (("1,001", ""), ("1,000", ",,")):
        player.press(*keys)
        shown = texts(player)
        assert shown[shown.index("Episodes") - 1] == episodes and f"{episodes} episodes" in shown


def test_a_curve_numbers_its_episodes_as_the_run_does():
    run, counted = Run(level_with("foraging", episode_limit=1, random_starts=0.5)), []
    for _ in range(12):
        before = run.curve.count
        run.step()
        counted += [run.episodes] * (run.curve.count - before)
    assert run.curve.points()[:, 0].tolist() == counted != list(range(1, len(counted) + 1))


def test_the_alpha_slider_gives_the_alpha_of_the_formula(player):
    live = player.open("foraging").live
    live.run.advance(200_000)
    seen = set()
    for _ in range(8):
        player.press(".")
        shown = texts(player)
        assert after("Learning rate α", shown) == f"{after('α', shown)} · this update"
        assert read(after("α", shown)) == pytest.approx(live.run.learner.log.notes.alpha, rel=0.005)
        seen.add(after("α", shown))
    assert len(seen) > 1


def test_at_speed_alpha_is_that_of_the_usual_step_and_not_of_the_usual_pair():
    run = Run(level_from(SCALES["tiny"]))
    dials = run.settings
    dials.alpha, dials.alpha_fade, dials.alpha_floor = 1, 1, 0
    run.estimates().visits[:2] = [[1, 999, 1, 1], [1, 999, 1, 1]]
    assert run.learner.usual_alpha == 1 / 1000


def test_learning_from_replay_alone_names_the_step_that_the_formula_updates(player):
    live, others = player.open(level_with("two-ways-round", replay=1, replay_only=True)).live, 0
    live.run.advance(50)
    for _ in range(10):
        before = live.run.estimates().q.copy()
        player.press(".")
        for row, action in np.argwhere(live.run.estimates().q != before).tolist():
            cell = live.run.world.grid.position(row)
            assert f"Replayed: {live.run.world.actions[action]} from {cell}." in " ".join(texts(player))
            others += cell != live.run.last[0].state
    assert others


def test_a_students_agent_is_shown_changing_q(player, tmp_path):
    (path := tmp_path / "mine.py").write_bytes(template())
    level = level_from({"map": "S.G", "slip": {}, "step_reward": -1, "agent": {"alpha": 0.5}})
    live = player.open(level).live
    live.restart("mine", method=load_method(path))
    player.until(lambda: live.ready)
    player.press(".")
    assert "Your agent changed Q(s, a) from 0.000 to −0.500." in texts(player)


def test_a_students_change_gets_the_digits_that_it_needs_and_other_cells_are_counted():
    assert "from 1.00000 to 1.00001" in change_story(StepDetail(None, None, (0,), change=(1.0, 1.00001)))
    assert "still 2.000. It changed Q in 3 states" in change_story(
        StepDetail(None, None, (0, 1, 2), change=(2.0, 2.0))
    )


@pytest.mark.parametrize("name", SCALES)
def test_the_formula_adds_up_at_any_scale(name):
    run, changes = Run(level_from(SCALES[name] | {"agent": {"gamma": 0.5, "alpha": 0.3}})), 0
    for _ in range(60):
        run.advance(97)
        run.step()
        update = run.last[1].update
        new, old, alpha, reward, gamma, future, _ = (
            read(t.number) for t in terms_of(update, False) if t.number
        )
        size = max(abs(update.before), abs(update.after), abs(update.future))
        assert new == pytest.approx(update.after, abs=0.005 * size)
        assert new == pytest.approx(old + alpha * (reward + gamma * future - old), abs=0.01 * size)
        changes += new != old
    assert changes


@pytest.mark.parametrize("name", SCALES)
def test_the_legend_and_the_chart_give_the_true_values_and_no_number_is_cut_short(player, name):
    player.resize((1024, 600))
    live = player.open(level_from(SCALES[name])).live
    live.run.advance(100_000)
    player.press(".")
    player.until(lambda: not live.evaluator.behind(live.runs))
    shown, values = texts(player), live.run.estimates().values()[live.run.world.grid.standing]
    legend = shown.index("V(s)")
    ends = read(shown[legend + 1]), read(shown[legend - 1])
    assert ends == pytest.approx((values.min(), values.max()), rel=0.1, abs=0)
    assert not [text for text in shown if "…" in text and any(map(str.isdigit, text))]


def test_pausing_leaves_the_lesson_and_a_step_turns_to_the_formula(player):
    live = player.open("grid-world", paused=False).live

    def lesson_shows():
        return any(text.startswith("Every move costs 1") for text in texts(player))

    player.press("space")
    assert live.pacer.paused and lesson_shows()
    player.press("r")
    player.until(lambda: live.ready and live.evaluator.evaluation)
    live.evaluator.evaluation = replace(live.evaluator.evaluation, advice="Late advice.")
    assert lesson_shows()
    player.press(".")
    assert "max Q(s′, ·)" in texts(player)
    player.click("tab Lesson")
    assert lesson_shows()
    player.press(".")
    assert not lesson_shows()


def test_pointing_at_a_cell_shows_its_sum_as_the_lesson_says(player):
    live = player.open("random-policy").live
    assert "Point at a cell to see its sum" in live.level.lesson
    player.send(pygame.MOUSEMOTION, pos=tuple(player.cell(1, 1)))
    player.frames(3)
    assert any("sets V(1, 1)" in text for text in texts(player))


def test_a_notice_and_the_status_cover_neither_the_board_nor_the_formula(player):
    player.resize((1024, 600))
    player.open("noisy-maze")
    player.press(".", ".", ",")
    notice = "A long notice that needs a second line. " * 7
    player.app.say(notice)
    lines, area = written(player), player.scene.gui.canvas.area
    notices = [place for text, place in lines if "notice" in text]
    assert len(notices) == 2 and all(place.top >= area.bottom - HINT_BAR for place in notices)
    status = dict(lines)["1 step back"]
    assert status.collidelist([player.control(name).rect for name in ("board 0", "formula")]) == -1


def test_a_tooltip_keeps_to_the_hint_bar(player, monkeypatch):
    monkeypatch.setattr("game.ui.widgets.tips._TIP_DELAY", 0)
    player.open("grid-world")
    control = player.control("Replay")
    player.send(pygame.MOUSEMOTION, pos=tuple(control.rect.center))
    player.frames(2)
    assert dict(written(player))[control.tip].top >= player.scene.gui.canvas.area.bottom - HINT_BAR


@pytest.mark.parametrize("initial", [0.3, "random"])
@pytest.mark.parametrize("settings", [{"name": "monte-carlo"}, {"replay": 1, "replay_only": True}])
def test_an_action_that_was_tried_but_not_updated_is_still_a_guess(settings, initial):
    run = Run(level_with("labyrinth", initial_q=initial, **settings))
    first = run.estimates().q.copy()
    run.advance(50)
    now = run.estimates()
    assert np.array_equal(now.learned(), now.q != first)
    assert now.learned().sum() < np.count_nonzero(now.visits)
    assert not now.appraise().learned[(now.q == first).all(axis=1)].any()


def test_double_q_fits_and_says_what_the_board_shows(player):
    player.resize((1024, 600))
    player.open(level_with("noisy-maze", name="double-q"))
    for key in ".f":
        player.press(key)
        shown = texts(player)
        assert "Q₂(s′, argmax Q₁)" in shown and any(text.endswith("mean of Q₁ and Q₂.") for text in shown)
