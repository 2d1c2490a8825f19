"""Nothing covers a number."""

from itertools import combinations
from unittest.mock import patch

import numpy as np
import pytest
from msgspec.structs import replace
from pygame import Rect

from agents.values.estimates import Estimates
from game.play.snapshot import Actor, Pane, Snapshot, StepDetail
from game.ui.dialogs.basic import Message
from game.ui.picture import Painter, rgb
from game.ui.views.maze.board import Board
from game.worlds.catalogue import level_from, world_of
from game.worlds.env import Move
from tests.on_screen import writing

LEVEL = level_from({"map": "..+\n.S.\n...", "cells": {"+": {"reward": -100, "on": "leave"}}})
BELIEFS = Estimates(-np.arange(36.0).reshape(9, 4) / 7, np.ones((9, 4), np.int64))
SLIP = Move((1, 1), 2, -0.04, (1, 2), False, False, 1)


def labels_of(snapshot, size):
    """The picture, and each value's label with its place on it."""
    labels, write = [], Board._write

    def noting(board, surfaces, cells, x, y):
        write(board, surfaces, cells, x, y)
        places = board.figures[len(board.figures) - len(surfaces) :]
        labels.extend(place.move(board._frame.window[:2]) for place in places)

    with patch.object(Board, "_write", noting):
        return rgb(Painter(size, scale=1).boards(snapshot)), labels


def part(picture, place):
    return picture[place.top : place.bottom, place.left : place.right]


@pytest.mark.parametrize("size", [(340, 230), (700, 500)])
@pytest.mark.parametrize("overlays", [("q", "policy"), ("values", "policy"), ("values",)])
def test_a_slipping_agent_and_its_marks_leave_every_value_as_it_was(overlays, size):
    walker = Actor("", "agent", (1, 2), SLIP, 1)
    step_detail = StepDetail(False, None, (3, 4), paths=((3, 4, 5), (1, 4, 7)))
    snapshot = Snapshot(
        LEVEL, (Pane(actors=(walker,), estimates=BELIEFS, step_detail=step_detail),), overlays, pace=0.2
    )
    elsewhere = Pane(actors=(Actor("", "agent", (2, 0)),), estimates=BELIEFS)
    clean, labels = labels_of(replace(snapshot, panes=(elsewhere,)), size)
    painter = Painter(size, scale=1)
    assert len(labels) == (36 if "q" in overlays else 9)
    for seconds in (0, 0.05, 0.1, 0.15, 0.4, 0.7):
        picture = rgb(painter.boards(snapshot, seconds))
        assert (picture != clean).any()
        assert all((part(picture, place) == part(clean, place)).all() for place in labels)


@pytest.mark.parametrize("size", [(340, 230), (700, 500)])
def test_an_exits_badge_keeps_clear_of_its_q_values(size):
    painter = Painter(size, scale=1)
    painter.boards(Snapshot(LEVEL, (Pane(estimates=BELIEFS),), ("q",)))
    figures = painter._stage.view(LEVEL)._figures
    assert len(figures) == 37
    assert not any(first.colliderect(second) for first, second in combinations(figures, 2))


def test_slips_in_a_row_leave_one_label():
    painter = Painter((700, 500))
    for serial in range(4):
        pane = Pane(actors=(Actor("", "agent", (1, 2), SLIP, serial),))
        with writing() as lines:
            painter.boards(Snapshot(LEVEL, (pane,), pace=0.1), serial / 10)
    heights = [place.centery for text, place in lines if text == "slip"]
    assert 0 < np.ptp(heights) < 4  # one label, and its outline


@pytest.mark.parametrize(("name", "place"), [("helicopter", {"x": 3.2, "y": 0}), ("ball", {"x": 9, "y": 0})])
def test_a_wreck_never_lies_on_the_legend(name, place):
    level = level_from({"world": name})
    world = world_of(level)
    env, q = world.env(0), np.random.default_rng(0).random((world.shape.rows, len(world.actions)))
    crash, estimates = replace(env.step(0), terminated=True), Estimates(q, np.ones(q.shape, int))
    pose = tuple(world.pose_type(*env.pose)._replace(**place))
    pane = Pane(actors=(Actor("", "agent", pose, crash, 1, 1),), estimates=estimates)
    snapshot, painter, pictures = (
        Snapshot(level, (pane,), ("values",), pace=0.05),
        Painter((900, 460), scale=1),
        [],
    )
    for seconds in (0, 0.2, 0.5, 0.8):
        with writing() as lines:
            pictures.append(rgb(painter.boards(snapshot, seconds)))
    label = min((place for text, place in lines if text == "V(s)"), key=lambda place: place.x)
    legend = Rect(label.x - 14, 60, 56, 360)
    assert (pictures[0] != pictures[-1]).any()
    assert all((part(picture, legend) == part(pictures[0], legend)).all() for picture in pictures)


BERRIES = level_from({"map": "Sp.", "cells": {"p": {"reward": 0.2, "then": "continue"}}})


@pytest.mark.parametrize("size", [(250, 90), (700, 300)])
@pytest.mark.parametrize("action", range(4))
def test_a_badge_hides_no_part_of_an_arrow(action, size):
    estimates = Estimates(np.eye(4)[[action] * 3], np.ones((3, 4), np.int64))
    snapshot = Snapshot(BERRIES, (Pane(estimates=estimates),), ("values", "policy"))

    def arrow_pixels():
        shown = (snapshot, replace(snapshot, overlays=("values",)))
        with patch.object(Board, "_numbers"):
            first, second = (rgb(Painter(size, scale=1).boards(one)) for one in shown)
        return (first != second).any(axis=2).sum()

    with patch.object(Board, "_specials"):
        whole = arrow_pixels()
    assert arrow_pixels() == whole > 0


@pytest.mark.parametrize("overlay", ["values", "q"])
def test_a_cell_that_gives_its_reward_flashes_and_does_not_repeat_it(overlay):
    bite = Move((0, 0), 1, 0.2, (0, 1), False, False, 1)
    pane = Pane(
        actors=(Actor("", "agent", (0, 1), bite, 1),), estimates=Estimates(BELIEFS.q[:3], BELIEFS.visits[:3])
    )
    painter, snapshot = Painter((700, 300)), Snapshot(BERRIES, (pane,), (overlay,), pace=0.1)
    with writing() as lines:
        _, during, after = (rgb(painter.boards(snapshot, seconds)) for seconds in (0, 0.2, 5))
    assert "+0.2" not in dict(lines) and (during != after).any()


def test_the_guess_swatch_has_the_colour_of_the_guessed_cells():
    q, visits = np.array([[1.0] * 4, [0.5] * 4, [0.0] * 4]), np.array([[1] * 4, [0] * 4, [1] * 4])
    snapshot = Snapshot(level_from({"map": "S.."}), (Pane(estimates=Estimates(q, visits)),), ("values",))
    painter = Painter((700, 300), scale=1)
    with writing() as lines:
        picture = rgb(painter.boards(snapshot))
    word, cell = dict(lines)["guess"], painter._stage.view(snapshot.level).handling.frame.rect((0, 1))
    swatch = picture[int(word.centery) - 3, int(word.x) - 10]
    assert swatch.tolist() == picture[int(cell.y) + 20, int(cell.centerx)].tolist()


@pytest.mark.parametrize("row", [0, 1])
def test_a_reward_pops_up_clear_of_the_creatures_face(row):
    level = level_from(
        {
            "map": "S..\n.t.\n..G" if row else "St.\n...\n..G",
            "cells": {"t": {"reward": 0.5, "then": "continue"}},
        }
    )
    bite = Move((row, 0), 1, 0.5, (row, 1), False, False, 1)
    snapshot = Snapshot(level, (Pane(actors=(Actor("", "agent", (row, 1), bite, 1),)),), pace=0.1, plain=True)
    painter = Painter((400, 400), scale=1)
    with writing() as lines, patch("game.ui.views.maze.actors.draw_walker") as walker:
        for seconds in (0, 0.2, 0.5):
            painter.boards(snapshot, seconds)
    _, at, radius, *_ = walker.call_args.args
    pops = [place for text, place in lines if text == "+0.5"]
    assert bool(pops) == bool(row)  # on the top row there is no room, and the cell flashes
    assert all(place.centery + place.h / 4 < at.y - radius for place in pops)


def test_the_tallest_dialog_leaves_room_for_a_notice(player):
    player.app.open(Message(player.app, "Tall", "line\n" * 100))
    player.app.say("Saved")
    with writing() as lines:
        player.app.draw()
    assert player.control("OK").rect.bottom + 19 < dict(lines)["Saved"].top - 10
