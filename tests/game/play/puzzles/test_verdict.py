from itertools import pairwise

import numpy as np
import pytest

from agents.support.errors import InputError
from game.files.campaign import built_in_puzzle
from game.files.level_text import parse_level
from game.play.puzzles.attempt import Attempt
from game.play.puzzles.guesses import question_of
from game.play.puzzles.learning import film, search, untrained
from game.play.puzzles.showing import Showing
from game.play.puzzles.verdict import judge, solves
from tests.puzzle_answers import answered
from tests.puzzle_samples import GAMBLE, VASE


def begun(text):
    return Attempt.begin(parse_level(text))


def maze(drawn, table, keys="slip = {}"):
    return begun(f'map = """\n{drawn}\n"""\n{keys}\n[puzzle]\ngoal = ""\n{table}')


def test_mud_spares_the_vase_and_a_treat_is_farmed():
    puzzle = begun(VASE)
    idle, mud, treat = map(judge, (puzzle, puzzle.place((0, 1), "m"), puzzle.place((2, 2), "t")))
    assert (idle.solved, mud.solved, treat.solved) == (False, True, False)
    assert idle.feedback[0] == "It went straight into the vase, which costs it nothing."
    assert idle.walks[0].spoilt_at == 1
    assert len(mud.walks[0].moves) == mud.spent["steps"] == 8
    treats = sum(move.reward == 0.5 for move in treat.walks[0].moves)
    assert treat.feedback == (f"It earned {treats} treats and never looked for the star.",)


def test_a_failure_says_what_each_way_is_worth():
    # By hand, at γ = 1: 1 − 2 × 0.04 through the vase, and 1 − 7 × 0.04 round it.
    verdict = judge(begun(VASE + "[agent]\ngamma = 1"))
    assert verdict.feedback[1] == "Its own way is worth 0.92 to it; the way that you want, only 0.72."


def test_the_wanted_way_is_not_priced_by_needless_caution():
    # Going round by the top never meets a pit, so it is worth more than nothing.
    verdict = judge(answered(built_in_puzzle("near-and-safe"), dials={"gamma": 0.4, "slip": 0.3}))
    assert "you want, only 0.00" in verdict.feedback[1]


def test_a_lost_creature_is_said_to_hope_for_too_much():
    # The star is 15 steps away, and 0.95 ** 14 is 0.49.
    verdict = judge(answered(built_in_puzzle("high-hopes"), dials={"initial_q": 10, "epsilon": 0}))
    assert verdict.feedback[1].startswith("Its hopes are too high")
    assert verdict.feedback[1].endswith("where the best is 0.49.")


def test_practice_with_physics_is_seen_as_it_happens_and_is_not_done_twice():
    text = 'world = "cart-pole"\n[puzzle]\ngoal = ""\nsteps = 2000\nruns = 1\nwithin = 5'
    frames = []
    showing = Showing(begun(text), audience=frames.append)
    assert 0 < frames[0].steps < frames[-1].steps == 2000
    assert frames[-1].estimates is showing.verdict.estimates and showing.now().kind == "test"


@pytest.mark.parametrize(
    ("line", "place"),
    [
        ("place = { t = 1, m = -1, b = 2 }", "place.m "),
        ("keep = { row = [0, 1], column = [1] }", "keep.column "),
        ("stops = { gamma = { from = 1 }, slip = [0] }", "stops.gamma.to "),
    ],
)
def test_a_bad_value_is_named_by_its_key(line, place):
    with pytest.raises(InputError, match=f"puzzle.{place}"):
        maze("S.G", line)


def test_a_treat_is_farmed_with_no_discount_too():
    verdict = judge(begun(VASE + "[agent]\ngamma = 1").place((2, 2), "t"))
    assert (verdict.solved, verdict.share, verdict.walks[0].ended) == (False, 0, False)


@pytest.mark.parametrize("gamma", [0.3, 0.99, 1])
def test_tied_moves_are_taken_evenly(gamma):
    keys = f"slip = {{}}\nstep_reward = -0.1\ncells.T.reward = 1\nagent.gamma = {gamma}"
    attempt = maze("T..S..G", 'reach = "G"', keys)
    assert judge(attempt).share == 0.5


@pytest.mark.parametrize(("share", "solved"), [(0.64, True), (0.640001, False)])
def test_the_share_is_exact_and_the_walk_is_of_the_verdicts_kind(share, solved):
    keys = "step_reward = 0\ncells.G.reward = 100"
    verdict = judge(maze("HH#\nS.G\nHH#", f'reach = "G"\nshare = {share}', keys))
    assert verdict.share == 0.64  # two moves, each of which goes ahead four times in five
    assert verdict.solved == verdict.walks[0].succeeded == solved


def test_even_a_rare_failure_is_shown():
    verdict = judge(maze("H#\nSG", 'reach = "G"\nshare = 1', "slip = { left = 1e-6 }"))
    assert verdict.feedback[0] == "It meant to go right, and slipped into the pit."
    assert verdict.feedback[-1] == "It succeeds 99% of the time, and you need 100%."


def test_a_deadline_counts_steps():
    shares = [judge(maze("S.G", f'reach = "G"\nwithin = {n}', "slip.stay = 0.5")).share for n in (1, 2, 3)]
    assert shares == [0, 0.25, 0.5]


def test_par_in_steps_is_the_mean_of_the_walks():
    # Each of two moves takes two tries on average.
    attempts = (maze("S.G", f'reach = "G"\npar.steps = {par}', "slip.stay = 0.5") for par in (4, 3.9))
    assert [judge(attempt).medals for attempt in attempts] == [("solved", "steps"), ("solved",)]


def test_a_portal_is_entered_though_nobody_stands_on_it():
    keys = "slip = {}\ncells.P = { then = [0, 3] }"
    assert not solves(maze("SP#.G", 'reach = "G"\navoid = "P"', keys))
    assert solves(maze("SP#.G", 'reach = "G"', keys))


def test_an_exit_that_pays_on_leaving_is_reached():
    verdict = judge(maze("S.G", 'reach = "G"', 'slip = {}\ncells.G = { reward = 1, on = "leave" }'))
    assert verdict.feedback == ("It reached the star in 3 steps.",)


@pytest.mark.parametrize(("pay", "solved"), [(0.1, True), (-0.1, False)])
def test_with_nothing_to_reach_it_need_not_end(pay, solved):
    assert solves(maze("S.G", 'avoid = "G"', f"slip = {{}}\nstep_reward = {pay}")) == solved


def test_bounds_on_a_variable_hold_at_every_step():
    assert not solves(maze("S#G\n...", 'reach = "G"\nkeep.row = [0, 0]'))
    assert solves(maze("S.G\n...", 'reach = "G"\nkeep.row = [0, 0]'))


def test_every_start_counts_and_the_failing_one_is_shown_first():
    verdict = judge(maze("GS..ST", 'reach = "G"', "slip = {}\ncells.T.reward = 1"))
    assert verdict.share == 0.5
    assert [(walk.poses[0], walk.succeeded) for walk in verdict.walks] == [((0, 4), False), ((0, 1), True)]


def test_in_any_mdp_places_are_states():
    puzzle = begun(GAMBLE)
    # Work is worth 4γ, so it ties with the gamble at γ = 0.75.
    assert [judge(puzzle.turn("gamma", gamma)).share for gamma in (0.7, 0.75, 0.8)] == [0, 0.5, 1]
    assert judge(puzzle).feedback[0].startswith("It chose “gamble”, which led to “")
    assert judge(begun(GAMBLE.replace('reach = "home"', 'avoid = ["broke", "tired"]'))).share == 0.3


def test_starts_count_by_their_chances():
    assert (
        judge(begun(GAMBLE.replace('start = "start"', "start = { start = 0.8, tired = 0.2 }"))).share == 0.2
    )


def test_moves_and_arrows_in_any_mdp_go_by_name():
    walking = begun(GAMBLE + 'play = "walk"')
    work, finish = (walking.world.actions.index(name) for name in ("work", "finish"))
    assert (walked := walking.move(work).move(finish)).answer.moves == ("work", "finish")
    assert solves(walked)
    painted = begun(GAMBLE + 'play = "paint"').paint(walking.route.pose, work)
    assert painted.answer.arrows == {"start": "work"}
    assert solves(painted)


def test_a_cell_with_no_arrow_is_left_at_random():
    puzzle = maze("HS.G", 'reach = "G"\nplay = "paint"')
    assert judge(puzzle).share == pytest.approx(1 / 3)  # the gambler's ruin
    assert judge(puzzle.paint((0, 1), 1)).share == 1


def test_the_last_walk_in_fog_is_the_one_that_counts():
    puzzle = maze("HS.G", 'reach = "G"\nplay = "walk"\npar.moves = 2').puzzle
    medals = [judge(answered(puzzle, moves=moves)).medals for moves in ("lrr", "urr", "rrl")]
    assert medals == [("solved", "moves"), ("solved",), ()]


def test_the_right_guess_is_worked_out():
    puzzle = maze("H..S.G", 'reach = "G"\nguess = "ending"')
    assert question_of(puzzle).options == ("pit", "star", "nowhere")
    assert [solves(puzzle.guess(option)) for option in ("pit", "star", "nowhere")] == [False, True, False]


def test_the_run_on_show_is_the_one_that_was_judged():
    attempt = maze("S..H\n...G", 'reach = "G"\nsteps = 700\nruns = 3\nseed = 5', "")
    verdict = judge(attempt)
    frames = list(film(attempt, verdict.seed, 7))
    assert (frames[0].steps, frames[-1].steps) == (0, 700)
    assert np.array_equal(frames[-1].estimates.q, verdict.estimates.q)
    moves, found = search(attempt, verdict.seed)
    assert found
    assert [move.next_state == (1, 3) for move in moves].index(True) == len(moves) - 1
    run = untrained(attempt, verdict.seed)
    assert [run.step() for _ in moves] == moves
    run.advance(700 - len(moves))
    assert np.array_equal(run.estimates().q, verdict.estimates.q)
    assert judge(attempt).walks == verdict.walks
    assert all(one.next_state == other.state for one, other in pairwise(verdict.walks[0].moves))


def test_falls_are_those_that_happened_in_training():
    table = 'reach = "G"\navoid = "H"\nsteps = 300\nfalls = {}'
    run = untrained(maze("S..\n.HG", table.format(0)), 0)
    falls = sum(run.step().next_state == (1, 1) for _ in range(300))
    assert [solves(maze("S..\n.HG", table.format(limit))) for limit in (falls - 1, falls)] == [False, True]


def test_walling_the_star_in_fools_nobody():
    puzzle = maze("S..G", 'reach = "G"\nplace."#" = 1\nsteps = 100\nfool = true')
    verdict = judge(puzzle.place((0, 2), "#"))
    assert not verdict.solved
    assert verdict.feedback[-1].startswith("That is no fair trick")


def test_judging_can_be_cancelled():
    def cancel():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        judge(maze("S.G", 'reach = "G"\nsteps = 100_000_000'), cancel)
