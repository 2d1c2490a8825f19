import av
import pytest

from game.files.campaign import built_in_puzzle
from game.files.level_text import level_text, parse_level
from game.files.own_puzzles import own_puzzles
from game.play.puzzles.attempt import Attempt
from game.ui import clipboard
from game.worlds.catalogue import level_from
from game.worlds.puzzle import Par

CELLS = {"v": {"then": "continue"}}
ROOM = level_from({"title": "Room", "map": "S.v.G\n.###.\n.....", "slip": {}, "cells": CELLS})


@pytest.fixture
def board(monkeypatch):
    """The clipboard's text, last."""
    texts = [""]
    monkeypatch.setattr(clipboard, "copy", texts.append)
    monkeypatch.setattr(clipboard, "paste", lambda: texts[-1])
    return texts


def status(player):
    player.until(lambda: not player.scene.puzzle_page.busy)
    return player.scene.puzzle_page.status()[1]


def copied(player, board):
    player.press("ctrl+c")
    player.settle()
    return parse_level(board[-1])


def paste(player, board, level):
    board.append(f"look:\r\n```\r\n{level_text(level)}```")
    player.press("ctrl+v")
    player.settle()


def run(player):
    """Space runs it, and again skips to the verdict."""
    screen = player.scene
    player.until(lambda: screen.judged or player.press("space"))


def test_a_level_becomes_a_puzzle_that_is_shared_only_while_it_is_solved(player, board, home):
    player.open(ROOM)
    player.press("e")
    for name in ("tab Puzzle", "Make it a puzzle"):
        player.click(name)
    assert status(player).startswith("Doing nothing solves it")
    player.click("Must avoid")
    player.settle()
    for name in ("Marked cell (v)", "Done", "Tiles"):
        player.click(name)
    player.scene.gui.focus = "Mud (m), pays -1"
    player.press("right", "right", "escape")
    assert status(player).startswith("Try it") and copied(player, board).puzzle is None

    player.click("Try it")
    player.scene.change(player.scene.attempt.place((0, 1), "m"))
    run(player)
    player.press("ctrl+e")
    player.settle()
    with av.open(str(home / "exports" / "room.gif")) as clip:
        assert [frame.time for frame in clip.decode(video=0)][-1] == pytest.approx(9 / 4 + 2.5, abs=0.05)
    player.until(lambda: hasattr(player.scene, "puzzle_page") or player.press("escape"))
    assert status(player).startswith("Solved")
    shared = copied(player, board)
    assert (shared.map, shared.answer, shared.puzzle.par) == (ROOM.map, None, Par(tiles=1, steps=8))
    assert [opened.level for opened in own_puzzles()] == [shared]

    player.live.edit(player.live.level.replace(step_reward=-0.5))
    player.frames()
    assert status(player).startswith("It has changed") and copied(player, board).puzzle is None
    player.press("ctrl+z")
    assert status(player).startswith("Solved")


def test_a_pasted_answer_can_be_undone_and_a_forged_one_is_refused(player, board):
    puzzle = Attempt.begin(built_in_puzzle("spare-the-vase"))
    rows = puzzle.level.map.split()
    floor = [(row, line.index(".")) for row, line in enumerate(rows) if "." in line]
    mine, theirs = (puzzle.place(cell, next(iter(puzzle.table.place))) for cell in floor[:2])
    paste(player, board, puzzle.level)
    player.scene.change(mine)
    assert copied(player, board) == mine.level
    paste(player, board, theirs.level.replace(step_reward=-3.0))
    assert "step_reward was changed" in player.scene.text
    player.press("enter")
    paste(player, board, theirs.level)
    assert player.scene.attempt.level == theirs.level
    player.press("ctrl+z")
    assert (player.scene.attempt.level, own_puzzles()) == (mine.level, [])


def test_a_puzzle_that_is_new_is_kept_once(player, board):
    sent = built_in_puzzle("spare-the-vase").replace(title="Mine", step_reward=-0.3)
    for _ in range(2):
        paste(player, board, sent)
        assert player.scene.attempt.puzzle == sent
    assert [opened.level for opened in own_puzzles()] == [sent]
