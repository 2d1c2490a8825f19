import textwrap

import pytest

from game.files.level_text import level_text
from game.files.levels import open_level
from game.play.puzzles.attempt import Attempt
from game.play.puzzles.making import as_puzzle, dials_to_offer, par_of, places_to_offer, rules_of, with_table
from game.play.puzzles.receiving import received
from game.play.puzzles.soundness import check_puzzle
from game.play.puzzles.verdict import judge
from game.worlds.catalogue import level_from, world_of
from game.worlds.puzzle import Par
from tests.pasting import open_text

CELLS = {"v": {"then": "continue"}, "m": {"reward": -1, "then": "continue"}}
TABLE = {"goal": "Spare the vase.", "place": {"m": 2}, "reach": "G", "avoid": "v"}
VASE = level_from(
    {"title": "Vase", "map": "S.v.G\n.###.\n.....", "slip": {}, "cells": CELLS, "puzzle": TABLE}
)
ANSWER = Attempt.begin(VASE).place((0, 1), "m")
MANGLINGS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "indented": lambda text: textwrap.indent(text, "    "),
    "hard spaces": lambda text: textwrap.indent(text, "\u00a0\u00a0"),
    "in a chat": lambda text: f"Try this one!\r\n```toml\r\n{text}```\r\nIt took me ages.",
    "fenced in a list": lambda text: "- mine:\n" + textwrap.indent(f"~~~\n{text}~~~", "  "),
    "in a reply": lambda text: "You wrote:\n" + textwrap.indent(text, "> > ", lambda line: True) + "\nNice.",
}


@pytest.mark.parametrize("name", ["cliff", "cart-pole", "ball", "helicopter", "gambler", "traffic-lights"])
def test_a_level_of_any_world_becomes_a_sound_puzzle_with_any_dial_on_offer(name):
    world = world_of(open_level(name).level if name == "cliff" else level_from({"world": name}))
    level = as_puzzle(world)
    if world.problem and not level.puzzle.reach:
        level = with_table(level, avoid=(world.state_name(0),))
    dials = dials_to_offer(level)
    assert "gamma" in dials
    check_puzzle(with_table(level, dials=tuple(dials)))
    assert level.same_world(world.level)


def test_only_endings_are_offered_to_reach():
    assert places_to_offer(world_of(VASE), endings=True) == ["G"]
    assert set(places_to_offer(world_of(VASE), endings=False)) == {"S", "G", "v"}


def test_the_makers_answer_is_par_and_earns_every_medal():
    par = par_of(judge(ANSWER))
    assert par == Par(tiles=1, steps=8)
    assert judge(Attempt.begin(with_table(VASE, par=par)).place((0, 1), "m")).medals == (
        "solved",
        "tiles",
        "steps",
    )


def test_words_and_par_are_not_rules():
    reworded = with_table(VASE, goal="Careful!", hints=("Mud.",), par=Par(tiles=1)).replace(title="Other")
    assert rules_of(reworded) == rules_of(VASE) != rules_of(with_table(VASE, share=0.5))
    assert rules_of(VASE.replace(step_reward=-1.0)) != rules_of(VASE)


@pytest.mark.parametrize("name", MANGLINGS)
def test_an_answer_survives_chat_and_mail(name):
    assert open_text(MANGLINGS[name](level_text(ANSWER.level)), "pasted").level == ANSWER.level


def test_a_level_that_quotes_code_is_left_as_it_is():
    level = VASE.replace(lesson='> a = 1\n```\nmap = "SG"\n```\u00a0')
    assert open_text(level_text(level), "pasted").level == level


def test_an_answer_is_held_to_the_true_puzzle():
    honest = received(ANSWER.level, [with_table(VASE, goal="Other.").replace(title="Other"), VASE])
    assert (honest.known, honest.faults, honest.attempt.level) == (1, (), ANSWER.level)
    [fault] = received(with_table(ANSWER.level, share=0.1), [VASE]).faults
    assert "puzzle.share was changed from 0.9 to 0.1" in fault


def test_what_we_do_not_have_is_a_new_puzzle():
    stranger = received(ANSWER.level, [])
    assert (stranger.known, stranger.is_answer, stranger.attempt.puzzle) == (None, True, VASE)
    for change in ({"share": 0.5}, {"hints": ("Mud.",)}):
        revised = received(with_table(VASE, **change), [VASE])
        assert (revised.known, revised.is_answer) == (None, False)
