"""What lessons tell people to do, done with keys and the mouse."""

import re

import pygame
import pytest

from agents.catalogue import Settings
from agents.support.declare import changed, knobs
from game.files.levels import built_in, built_in_names
from game.ui.keys import Key
from tests.on_screen import texts

_SLIDER = r"[A-Z][a-z]+(?: wait reward| reward| [γεα])?"
_DRAG = rf"[Dd]rag ({_SLIDER})(?: down)?(?: to ([−+]?[\d.]*\d)(%?))?"


def slide(player, title, value):
    knob = next(
        knob for knob in (*player.live.level.knobs(), *knobs(Settings).values()) if knob.title == title
    )
    track, (low, high) = player.control(title), knob.slider
    assert low <= value <= high and track.under(pygame.Vector2(track.rect.center))
    x = track.rect.x + 11 + (track.rect.w - 22) * (value - low) / (high - low)
    player.drag(track.rect.center, (x, track.rect.centery))
    level = player.live.level
    return getattr(level.agent, knob.name) if hasattr(level.agent, knob.name) else level.setting(knob.name)


def run_for(live, seconds):
    """At the automatic speed, on a simulated clock."""
    live.pacer.paused = False
    for _ in range(seconds * 10):
        live.update(0.1, float("inf"))
    live.pacer.paused = True


def test_every_slider_and_key_that_a_lesson_names_is_at_hand_in_the_smallest_window(player):
    player.resize((1024, 600))
    dragged = 0
    for name in built_in_names():
        lesson = built_in(name).level.lesson
        keys, drags = re.findall(r"[Pp]ress ([A-Z]|Space)\b", lesson), re.findall(_DRAG, lesson)
        if not (keys or drags):
            continue
        player.app.go.level(built_in(name)).live.pacer.paused = True
        player.frames()
        assert " ".join(lesson.split()) in " ".join(texts(player)), name
        offered = {command.key.cap for command in player.app.commands()}
        assert set(keys) <= offered, name
        for title, number, percent in drags:
            wanted = float(number.replace("−", "-") or 0.5) / (100 if percent else 1)
            assert slide(player, title, wanted) == pytest.approx(wanted, abs=0.011), name
            dragged += 1
        player.press(Key.BACK.chords[0])
    assert dragged >= 10


def test_on_the_cliff_the_lines_meet_within_seconds_of_dragging_epsilon_to_0(player):
    live = player.open("cliff").live
    run_for(live, 19)
    exploring = live.run.curve
    assert exploring.points()[-1, 1] < -30
    slide(player, "Exploration ε", 0.05)
    live.run.advance(5000)
    slide(player, "Exploration ε", 0)
    run_for(live, 8)
    before, now, _ = live.snapshot().chart.series
    assert now.points[-1][1] == -13 and before.before_edit


def test_one_slow_drag_keeps_the_earlier_curve_on_the_chart(player):
    live = player.open("near-or-far").live
    live.run.advance(5000)
    earlier, stroke = live.run.curve, object()
    for gamma in (0.93, 0.9, 0.87):
        live.edit(live.level.replace(agent=changed(live.level.agent, gamma=gamma)), "gamma", stroke)
        live.run.advance(episodes=300)
    assert live.run.curve_before_edit is earlier


def test_after_pausing_the_planner_the_learning_agent_gets_going(player):
    live = player.open("teleports").live
    assert "Learning rate α" not in texts(player)
    player.press("i", "up", "enter")
    assert not (live.planning or live.pacer.paused)
    assert "Learning rate α" in texts(player)


def test_policy_iteration_improves_within_seconds_and_says_that_its_q_is_old(player):
    live, seconds = player.open("random-policy").live, 0.0
    player.press("i", "up", "enter", "q")
    assert "old Q" in texts(player)
    while not live.planning.sweep.improvements:
        seconds += 1 / live.rate
        live.step()
        while live.planning.busy:
            live.planning.update()
    assert seconds < 12


def test_the_coach_speaks_beside_a_lesson_and_not_in_its_place(player):
    live = player.open("step-reward").live
    slide(player, "Step reward", -3)
    player.until(lambda: live.advice)
    player.press("space")
    shown = " ".join(texts(player))
    assert live.advice[:30] in shown and "at +0.1 it never" in shown
