"""The campaign. tests/benchmarks/puzzles.py tries more answers and more seeds than there is time for here."""

import random
import re
from importlib.resources import files

import msgspec
import pytest

from game.files.campaign import built_in_puzzle, chapters, puzzle_names
from game.files.level_text import level_text, parse_level
from game.files.levels import built_in_names
from game.play.puzzles.attempt import Attempt
from game.play.puzzles.verdict import check_answer, judge, medals_of, solves
from tests.puzzle_answers import answered, at_random, stored, with_dials, with_moves, with_tiles

NAMES = puzzle_names()
PHYSICAL = [name for name in NAMES if built_in_puzzle(name).puzzle.finish]
FINITE = [name for name in NAMES if name not in PHYSICAL]
JARGON = re.compile(r"polic|episode|agent|discount|epsilon|optimal|[γεα]", re.IGNORECASE)


def test_every_puzzle_is_listed_once_and_has_its_answers():
    stems = {path.name.removesuffix(".toml") for path in files("assets").joinpath("puzzles").iterdir()}
    assert sorted(NAMES) == sorted(stems - {"campaign"}) == sorted(stored())
    assert not {*NAMES} & {*built_in_names()}


@pytest.mark.parametrize("name", NAMES)
def test_its_words_are_few_and_plain(name):
    level = built_in_puzzle(name)
    table = level.puzzle
    assert level.title and table.hints and table.idea
    assert [len(re.findall(r"\.(?: |$)", text)) for text in (table.goal, table.explanation)] == [1, 2]
    assert not JARGON.search(" ".join([table.goal, *table.hints]))
    assert max(level.shape or (0,)) <= 10


@pytest.mark.parametrize("name", FINITE)
def test_the_stored_answer_wins_every_medal_and_the_obvious_ones_lose(name):
    puzzle, answers = built_in_puzzle(name), stored()[name]
    saved = parse_level(level_text(answered(puzzle, **answers["wins"]).level))
    assert check_answer(puzzle, saved).medals == medals_of(puzzle.puzzle)
    assert not solves(answered(puzzle))
    tempted = judge(answered(puzzle, **answers["tempting"]))
    assert not tempted.solved
    assert answers["told"] in " ".join(tempted.feedback)


@pytest.mark.parametrize("name", [name for name in FINITE if name not in chapters()[0].puzzles])
def test_under_a_tenth_of_random_answers_win(name):
    """Where there are few answers, all of them are tried."""
    attempt, rng = Attempt.begin(built_in_puzzle(name)), random.Random(0)
    if attempt.dials and not attempt.table.place:
        answers = list(with_dials(attempt))
    elif sum(attempt.table.place.values()) == 1 and not (attempt.table.play or attempt.dials):
        answers = list(with_tiles(attempt, 1))
    else:
        answers = [at_random(attempt, rng) for _ in range(50)]
    assert sum(map(solves, answers)) < len(answers) / 10


@pytest.mark.parametrize("name", [name for name in FINITE if len(built_in_puzzle(name).puzzle.dials) == 1])
def test_no_puzzle_is_won_just_by_turning_its_dial_to_an_end(name):
    attempt = Attempt.begin(built_in_puzzle(name))
    [dial] = attempt.dials
    assert not any(solves(attempt.turn(dial.name, dial.stops[end])) for end in (0, -1))


def test_a_walk_that_breaks_a_bound_stops_there_so_that_the_board_shows_it():
    [walk] = judge(answered(built_in_puzzle("side-street"), **stored()["side-street"]["tempting"])).walks
    assert walk.spoilt_at == len(walk.moves) - 1


@pytest.mark.parametrize("name", FINITE)
def test_par_is_the_least(name):
    attempt = Attempt.begin(built_in_puzzle(name))
    table = attempt.table
    for count in range(table.par.tiles or 0):
        assert not any(map(solves, with_tiles(attempt, count)))
    for count in range(table.par.moves or 0):
        assert not any(map(solves, with_moves(attempt, count)))


@pytest.mark.parametrize("name", PHYSICAL)
def test_a_machine_obeys_the_stored_answer_and_not_the_obvious_or_a_random_one(name):
    """One run each, which has to be clear-cut."""
    puzzle, answers = built_in_puzzle(name), stored()[name]
    puzzle = puzzle.replace(puzzle=msgspec.structs.replace(puzzle.puzzle, runs=1))
    won, idle = answered(puzzle, **answers["wins"]), answered(puzzle)
    assert solves(won)
    assert not solves(idle)
    tempted = judge(answered(puzzle, **answers["tempting"]))
    assert tempted.share == 0
    assert answers["told"] in " ".join(tempted.feedback)
    others = [other for other in with_dials(idle) if other not in (won, idle)]
    assert len(others) >= 9
    assert not solves(random.Random(0).choice(others))
