import textwrap

import av
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.cli import main
from game.files import library
from game.files.campaign import built_in_puzzle, puzzle_names
from game.files.level_text import level_text, parse_level
from game.files.levels import Opened, built_in, built_in_names
from game.files.own_puzzles import own_puzzles
from game.play.puzzles.attempt import Attempt
from game.play.puzzles.making import as_puzzle, with_table
from game.play.puzzles.table import name_of
from game.ui import clipboard
from game.ui.keys import Key
from game.ui.views.maze.specials import names_of
from game.worlds.catalogue import level_from, world_of
from game.worlds.finite.maze.brushes import Brush
from game.worlds.finite.maze.edits import paint
from game.worlds.puzzle import Par
from tests.pasting import open_text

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
    player.click("Must avoid")
    player.settle()
    for name in ("Vase", "Done"):  # it is avoided from the start
        player.click(name)
    assert status(player).startswith("Doing nothing solves it")
    player.click("Must avoid")
    player.settle()
    for name in ("Marked cell", "Done", "Tiles"):
        player.click(name)
    player.scene.gui.focus = "Mud, pays −1"
    player.press("right", "right", "escape")
    assert status(player).startswith("Try it") and copied(player, board).puzzle is None

    depth, try_it = len(player.app.scenes), player.control("Try it").press
    try_it(), try_it()  # a double click, both before the puzzle has been checked
    player.settle()
    assert len(player.app.scenes) == depth + 1
    player.scene.change(player.scene.attempt.place((0, 1), "m"))
    run(player)
    player.press("ctrl+e")
    assert player.scene.title == "Making the clip"
    player.until(lambda: not player.scene.dialog)
    with av.open(str(home / "exports" / "room.gif")) as clip:
        assert [frame.time for frame in clip.decode(video=0)][-1] == pytest.approx(9 / 4 + 2.5, abs=0.05)
    player.until(lambda: hasattr(player.scene, "puzzle_page") or player.press("escape"))
    player.drag(player.cell(0, 1), button=2)  # the mouse takes over, and the cursor is put away
    player.click("tab Puzzle")
    player.press("enter")  # one too many, which must not paint over the start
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


def test_a_saved_puzzle_leaves_by_no_other_door_until_it_is_solved(player, board):
    puzzle = with_table(as_puzzle(world_of(ROOM)), avoid="v", place={"#": 1})
    player.open(puzzle)
    assert copied(player, board) == ROOM
    player.app.go.puzzle(library.save_as(puzzle, "Room"))
    player.settle()
    assert copied(player, board) == ROOM and len(board) == 2
    player.scene.change(player.scene.attempt.place((0, 1), "#"))
    run(player)
    assert copied(player, board).puzzle == puzzle.puzzle


def test_a_puzzle_that_was_sent_can_be_passed_on_unsolved(player, board):
    paste(player, board, sent := built_in_puzzle("spare-the-vase").replace(title="Mine", step_reward=-0.3))
    assert copied(player, board) == sent


def test_a_dropped_puzzle_that_makes_no_sense_is_named_in_its_refusal(player, tmp_path):
    (path := tmp_path / "sent.toml").write_text('map = "S.G"\n[puzzle]\ngoal = "Go."\nreach = "x"')
    player.drop(path)
    assert player.scene.text.startswith(f"{path}: puzzle.reach has 'x'")


def test_a_file_named_on_the_command_line_is_kept_or_held_to_our_copy(player, tmp_path, monkeypatch):
    monkeypatch.setattr("game.ui.app.App", lambda: player.app)
    monkeypatch.setattr("game.cli.play.play", lambda app: player.settle())
    sent = with_table(as_puzzle(world_of(ROOM)), avoid="v", place={"#": 1})
    for level in (sent, Attempt.begin(sent).place((0, 1), "#").level.replace(step_reward=-3.0)):
        (path := tmp_path / "sent.toml").write_text(level_text(level))
        assert main([str(path)]) == 0
        assert [opened.level for opened in own_puzzles()] == [sent]
    assert "step_reward was changed" in player.scene.text and "bump" not in player.scene.text


def test_a_puzzle_is_named_before_it_is_shared(player, board):
    untitled = with_table(as_puzzle(world_of(ROOM.replace(title=""))), avoid="")
    player.app.go.edit(player.app.go.level(Opened(untitled, "New maze")))
    player.frames()
    for name in ("tab Puzzle", "Try it"):
        player.click(name)
    player.settle()
    run(player)
    player.until(lambda: hasattr(player.scene, "puzzle_page") or player.press("escape"))
    player.click("Share…")
    player.type("Hall")
    player.press("enter", "enter")
    player.settle()
    assert parse_level(board[-1]).title == "Hall"


def test_a_lesser_prize_stays_a_coin_in_a_puzzle():
    puzzle = as_puzzle(world_of(level_from({"map": "AS.G", "cells": {"A": {"reward": 0.5}}})))
    assert [name_of(puzzle, symbol) for symbol in "AG"] == ["coin", "star"]


def mailed(level):
    """Wrapped at 72 columns, and then quoted in a reply."""
    lines = level_text(level, narrow=True).split("\n")
    return "\n".join(f"> {part}" for line in lines for part in textwrap.wrap(line, 72) or [""])


def test_everything_built_in_survives_mail():
    for level in (
        *map(built_in_puzzle, puzzle_names()),
        *(built_in(name).level for name in built_in_names()),
    ):
        assert open_text(mailed(level), "mail").level == level


@given(st.lists(st.sampled_from([" ", "  ", "\t", "\n", "\r", '"', "\\", "word", "x" * 50]), max_size=20))
def test_any_words_survive_being_written_in_short_lines(parts):
    level = with_table(as_puzzle(world_of(ROOM)), hints=("".join(parts), "a"))
    assert parse_level(level_text(level, narrow=True)) == level


def test_a_file_that_is_edited_and_opened_again_replaces_our_copy(player, tmp_path):
    def opened(level):
        (path := tmp_path / "mine.toml").write_text(level_text(level))
        player.drop(path)
        assert player.scene.attempt.level == level
        return [opened.level for opened in own_puzzles()]

    first = with_table(as_puzzle(world_of(ROOM)), avoid="v", place={"#": 1}).replace(title="Mine")
    for version in (first, first.replace(step_reward=-3.0), last := with_table(first, goal="Reworded")):
        assert opened(version) == [version]
    assert len(library.deleted()) == 2
    assert last in opened(with_table(first, goal="Another").replace(title="Another", step_reward=-2.0))


def test_a_painted_vase_must_be_avoided_whether_it_comes_before_the_puzzle_or_after():
    level = level_from({"map": "S.G\n..."})
    first = as_puzzle(world_of(paint(level, [(0, 1)], Brush("vase"))))
    last = paint(as_puzzle(world_of(level)), [(0, 1)], Brush("vase"))
    for puzzle in (first, last):
        assert puzzle.puzzle.avoid == (puzzle.symbol((0, 1)),) and "vase" in names_of(puzzle)


@pytest.mark.parametrize("first", [0, 1])
def test_of_two_slow_requests_made_at_once_the_overtaken_one_is_dropped(player, first):
    """A new maze is no puzzle, so a list of its places would have nothing to show."""
    player.open(as_puzzle(world_of(ROOM)))
    player.press("e")
    player.click("tab Puzzle")
    generate = next(command.action for command in player.app.commands() if command.key is Key.GENERATE)
    requests = generate, player.control("Must avoid").press
    for request in requests[first], requests[1 - first]:
        request()
        player.app.errands[-1][0].result()
    player.settle()
    assert (player.scene.dialog, player.live.level.map == ROOM.map) == (bool(first), bool(first))
