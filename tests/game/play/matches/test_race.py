from unittest.mock import Mock

import numpy as np
import pytest
from msgspec.structs import replace

from agents.support.errors import InputError
from game.files.levels import built_in
from game.play.matches.modes import Entrant, arrange
from game.play.matches.race import GhostRace
from game.play.matches.referee import Referee
from game.play.training.run import Run
from game.ui.sounds import _TUNES
from game.worlds.catalogue import level_from, world_of
from tests.on_screen import read
from tests.racing import KEYS, finish_round, offered, plain_race, play_round, quiet

CORRIDOR = level_from({"map": "S..G", "slip": {}, "step_reward": -1, "agent": {"gamma": 1}})
MAZE = built_in("two-ways-round").level
UP, RIGHT, DOWN, LEFT = range(4)


def race(level, rival="expert", seed=0):
    return arrange(plain_race(level), rival, seed, quiet)(seed)


def test_keys_do_nothing_until_the_countdown_ends():
    match = race(CORRIDOR)
    match.next_round()
    banners = []
    while match.phase == "countdown":
        match.steer(1, 0)
        banners.append(match.snapshot().scoreboard.banner)
        match.update(0.1)
    assert list(dict.fromkeys(banners)) == ["3", "2", "1"]
    assert match.you.moves == match.rival.moves == []


def test_a_detour_loses_the_round_and_the_review_prices_it():
    match, moves = race(CORRIDOR), iter([RIGHT, LEFT, UP, RIGHT, RIGHT, RIGHT])
    play_round(match, lambda cell: next(moves))
    # Two steps at −1 and the goal at +1; going back costs two more steps, and a bump one.
    assert (match.you.score, match.rival.score, match.wins) == (-4, -1, [0, 1])
    assert match.snapshot().panes[0].trails[1].mistakes == (((0, 1), LEFT, 2.0), ((0, 0), UP, 1.0))
    told = {row.label: row.cells for table in match.snapshot().scoreboard.tables for row in table.rows}
    assert (told["Mistakes"], told["Mistakes cost"]) == (("2", "0"), ("−3.00", "0.00"))
    assert (told["Luck"], told["Sum, at γ = 1"]) == (("+0.00", "+0.00"), ("−4.00", "−1.00"))


def test_two_lost_rounds_end_the_match():
    match = race(CORRIDOR)
    for _ in range(2):
        moves = iter([UP, RIGHT, RIGHT, RIGHT])
        play_round(match, lambda cell, moves=moves: next(moves))
    assert (match.phase, match.winner, match.result()) == ("over", 1, "Expert wins the match")


def test_the_kth_move_of_each_side_slips_alike():
    level = level_from({"map": "S....\n.....\n.....", "slip": {"left": 0.2, "right": 0.2, "back": 0.1}})
    match, dice = race(level, Entrant("fresh", Run(level).checkpoint())), np.random.default_rng(0)
    play_round(match, lambda cell: dice.integers(4))
    yours, theirs = (
        [(move.went - move.action) % 4 for move in side.moves] for side in (match.you, match.rival)
    )
    assert yours == theirs
    assert set(yours) == {0, 1, 2, 3}
    assert len(yours) == match.world.episode_limit


def test_luck_averages_out_for_a_perfect_player():
    match, exact = race(MAZE), Referee(MAZE).exact
    match.rounds, luck = 1000, []
    for _ in range(200):
        play_round(match, lambda cell: exact[match.world.grid.number(cell)].argmax())
        assert match._reviews[0].mistakes == ()
        luck.append(match._reviews[0].luck)
    assert abs(np.mean(luck)) < 3 * np.std(luck) / np.sqrt(len(luck))


def share_won(rival, blunders, level=MAZE):
    exact, dice, wins = Referee(level).exact, np.random.default_rng(1), np.zeros(2)
    for seed in range(4):
        match = race(level, rival, seed)
        match.rounds, number = 100, match.world.grid.number
        for _ in range(15):
            play_round(
                match,
                lambda cell, n=number: (
                    dice.integers(4) if dice.random() < blunders else exact[n(cell)].argmax()
                ),
            )
        wins += match.wins
    return wins[0] / wins.sum()


@pytest.mark.parametrize("name", ["two-ways-round", "cliff", "windy"])
def test_a_newcomer_beats_the_rookie_and_loses_to_the_expert(name):
    level = built_in(name).level
    assert share_won("rookie", 0.12, level) > 0.65
    assert share_won("expert", 0.12, level) < 0.35


def test_practice_gives_a_better_opponent_and_leaves_the_first_alone():
    rookie = race(MAZE, "rookie").opponent
    before = rookie.estimates.q.copy()
    better = rookie.improved(quiet)
    assert better.run.steps >= 2 * rookie.run.steps
    assert better.epsilon < rookie.epsilon
    assert np.array_equal(rookie.estimates.q, before)


def test_a_ghost_repeats_its_recording_from_its_own_start():
    level = built_in("grid-world").level
    env = world_of(level).env()
    env.observation = (2, 0)
    recorded = [env.step(action) for action in (RIGHT, UP, UP, LEFT)]
    match = GhostRace(level, 3, "Ghost", recorded, Referee(level))
    play_round(match, lambda cell: UP)
    assert match.rival.moves == [replace(move, actor="ghost") for move in recorded]
    assert (match.you.score, match.rival.score, match.winner) == (-2, -4, 0)


def test_a_blind_duel_shows_only_visited_cells_until_it_is_over():
    match = arrange(offered(CORRIDOR, "Blind duel, this maze"), "rookie", 0, quiet)(0)
    match.next_round()
    match.update(2)
    match.steer(*KEYS[RIGHT])
    pane = match.snapshot(("values", "policy")).panes[0]
    assert (pane.revealed, pane.estimates) == (((0, 0), (0, 1)), None)
    finish_round(match, lambda cell: RIGHT)
    while match.phase != "over":
        play_round(match, lambda cell: RIGHT)
    snapshot = match.snapshot()
    yours, theirs = snapshot.chart.series
    assert snapshot.panes[0].revealed is None
    assert yours.points == tuple((episode, -1) for episode in range(1, 5))  # and then it cannot be caught
    assert len(theirs.points) == 4


def test_each_secret_maze_is_new():
    make = arrange(offered(MAZE, "Blind duel, secret maze"), "trained", 0, quiet)
    assert len({make(seed).level.map for seed in range(3)} | {MAZE.map}) == 4


def test_a_forfeit_leaves_a_gap_in_the_agents_curve(monkeypatch):
    match = arrange(offered(CORRIDOR, "Blind duel, this maze"), "rookie", 0, quiet)(0)
    play_round(match, lambda cell: RIGHT)
    with monkeypatch.context() as broken:
        broken.setattr(Run, "step", Mock(side_effect=InputError("mine.py: line 3")))
        play_round(match, lambda cell: RIGHT)
    for _ in range(2):
        play_round(match, lambda cell: RIGHT)
    yours, theirs = match.snapshot().chart.series
    assert ([x for x, _ in yours.points], [x for x, _ in theirs.points]) == ([1, 2, 3, 4], [1, 3, 4])
    assert theirs.points[-1][1] == match.rival.score


def test_a_drawn_round_and_a_drawn_match_sound_like_neither_a_win_nor_a_loss():
    env, actions = world_of(CORRIDOR).env(), (UP, RIGHT, RIGHT, RIGHT)
    match = GhostRace(CORRIDOR, 0, "Ghost", [env.step(action) for action in actions], Referee(CORRIDOR))
    match.rounds = 3
    for _ in range(3):
        play_round(match, lambda cell: actions[len(match.you.moves)])
        assert match.cues[-1] == "draw"
    assert match.result() == "The match is a draw" and "draw" in _TUNES


@pytest.mark.parametrize("scale", [1e-12, 0.1, 1e6])
def test_a_detour_loses_and_shows_at_any_scale_of_reward(scale):
    match = race(
        level_from({"map": "S...G", "slip": {}, "step_reward": -scale, "cells": {"G": {"reward": 3 * scale}}})
    )
    moves = iter([UP, RIGHT, RIGHT, RIGHT, RIGHT])
    play_round(match, lambda cell: next(moves))
    yours, theirs = match.played[0].cells
    assert (match.wins, theirs) == ([0, 1], "0.00")
    assert read(yours) == pytest.approx(-scale, abs=0, rel=0.001)
