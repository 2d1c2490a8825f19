import pytest

from agents.support.errors import InputError
from game.files.level_text import level_text, parse_level
from game.play.puzzles.attempt import Attempt
from game.play.puzzles.verdict import check_answer
from game.worlds.finite.maze.brushes import Brush
from game.worlds.finite.maze.edits import paint
from tests.puzzle_samples import GAMBLE, MUDDY, VASE

DIALS = VASE.replace("dials = []", 'dials = ["gamma", "slip", "epsilon", "cells.v.reward"]').replace(
    "slip = {}", "slip = { left = 0.3, back = 0.1 }"
)
STOPS = VASE.replace("dials = []", 'dials = ["gamma"]\nstops.gamma = { from = 0.1, to = 0.7, step = 0.2 }')


def checked(puzzle, answer):
    return check_answer(parse_level(puzzle), parse_level(answer))


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("Smv.G", "Sm..G", "The map was changed from v to . at row 0, column 2 (from 0)."),
        ("Smv.G", "S#v.G", "from . to # at row 0, column 1"),
        ("Smv.G", "Smm.G", "from v to m"),
        (".###.", ".#.#.", "from # to ."),
        ("Smv.G", "SmvmG", "It places 2 mud tiles (m), but may place 1."),
        (".....\n", ".....\n.....\n", "The map is 4×5, but the puzzle's is 3×5."),
        ("v = { reward = 0,", "v = { reward = -5,", "cells.v.reward was changed from 0 to -5"),
        ("t = { reward = 0.5,", "t = { reward = 0.4,", "cells.t.reward was changed"),
        ('-1, then = "continue"', '-1, then = "end"', "cells.m.then was changed"),
        ("[cells]", "[cells]\nG = { reward = 2 }", "cells.G.reward was changed from 1 to 2"),
        ("slip = {}", "slip = {}\nstep_reward = 0", "step_reward was changed from -0.04 to 0"),
        ("slip = {}", "", "slip.left was changed"),
        ("slip = {}", "slip = {}\nwind = [0, 0, 1, 0, 0]", "wind was changed"),
        ("slip = {}", 'slip = {}\nstart = "anywhere"', "start was changed"),
        ("[cells]", "[agent]\ngamma = 0.9\n[cells]", "agent.gamma was changed from 0.99 to 0.9"),
        ("[cells]", '[agent]\nname = "sarsa"\n[cells]', "agent.name was changed"),
        ('avoid = "v"', "", "puzzle.avoid was changed"),
        ("share = 0.9", "share = 0", "puzzle.share was changed from 0.9 to 0"),
        ("share = 0.9", "seed = 1", "puzzle.seed was changed from 0 to 1"),
        ("m = 1 }", "m = 2 }", "puzzle.place.m was changed from 1 to 2"),
        ("dials = []", 'dials = ["gamma"]', "puzzle.dials was changed"),
        (MUDDY[MUDDY.index("[puzzle]") :], "", "The [puzzle] table was removed"),
        ("[cells]", '[answer]\nmoves = ["down"]\n[cells]', "It has answer.moves"),
        (MUDDY, 'world = "ball"', "It is a ball level, but the puzzle is a maze."),
    ],
    ids=lambda text: text[:20],
)
def test_a_forbidden_change_fails_and_is_named(old, new, told):
    assert old in MUDDY
    verdict = checked(VASE, MUDDY.replace(old, new))
    assert not verdict.solved
    assert told in " ".join(verdict.feedback)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("slip = {}", 'slip = { left = 0 }\ntitle = "Mine"\nlesson = "Hello"\nwind = [0, 0, 0, 0, 0]'),
        ("[cells]", '[view]\noverlays = ["q"]\n[agent]\ngamma = 0.99\n[cells]\nG = { reward = 1.0 }'),
        ("Get it to", "Bring it to"),
        ('reach = "G"', 'reach = ["G"]'),
        ("share = 0.9", ""),
        ('t = { reward = 0.5, then = "continue" }', ""),
        ("\n.###.", "\n   .###.  "),
    ],
)
def test_words_view_and_spelling_do_not_matter(old, new):
    assert checked(VASE, MUDDY.replace(old, new)).solved


def test_an_answer_can_be_painted_and_saved_in_the_editor():
    puzzle = parse_level(VASE)
    answer = paint(puzzle, [(0, 1)], Brush("reward", -1, then="continue"))
    assert answer.cells == puzzle.cells
    assert check_answer(puzzle, parse_level(level_text(answer))).solved


def test_changed_transitions_fail():
    verdict = checked(GAMBLE, GAMBLE.replace("1, 4]", "1, 40]"))
    assert not verdict.solved
    assert verdict.feedback[0].startswith("transitions was changed")


def test_an_mdp_may_be_laid_out_and_ordered_otherwise():
    first = '  ["start", "gamble", "rich", 0.3, 10],\n'
    answer = GAMBLE.replace(first, "").replace("4],\n", "4],\n" + first).replace("0.5", "0.937")
    assert checked(GAMBLE, answer.replace("transitions", "positions = { home = [1, 2] }\ntransitions")).solved


def test_a_dial_must_stand_on_a_stop_or_where_it_was():
    def told(gamma):
        return checked(STOPS, f"{STOPS}[agent]\ngamma = {gamma}").feedback

    assert told(0.4) == ("The dial gamma is 0.4, but must be from 0.1 to 0.7 in steps of 0.2.",)
    assert told(0.9)[0].startswith("The dial gamma is 0.9")
    assert all("vase" in told(gamma)[0] for gamma in (0.3, 0.1 + 0.2 * 3, 0.99))


def test_the_slip_dial_keeps_the_directions():
    attempt = Attempt.begin(parse_level(DIALS)).turn("slip", 0).turn("slip", 0.2)
    assert (attempt.level.slip.left, attempt.level.slip.back) == (0.15, 0.05)


def test_a_key_with_no_stops_may_be_changed_in_any_way():
    stopped = DIALS.replace("share =", "stops.slip = [0.2, 0.4]\nshare =")
    free, bound = (checked(text, text.replace("left = 0.3", "right = 0.3")) for text in (DIALS, stopped))
    assert free.walks
    assert "slip.left was changed" in bound.feedback[0]
    anywhere = VASE.replace("[]", '["start"]')
    assert checked(anywhere, 'start = "anywhere"' + anywhere).share > 0


def test_dials_that_do_not_go_together_fail():
    text = VASE.replace("[]", '["replay_only", "replay"]\nsteps = 10') + "[agent]\n"
    assert "do not go together" in checked(text, text + "replay_only = true").feedback[0]
    assert checked(text, text + "replay_only = true\nreplay = 2").walks


def test_a_saved_answer_leads_back_to_its_puzzle():
    attempt = Attempt.begin(parse_level(DIALS)).place((0, 1), "m").turn("epsilon", 0.3)
    attempt = attempt.turn("cells.v.reward", -2).turn("slip", 0.2)
    resumed = Attempt.resume(parse_level(level_text(attempt.level)))
    assert resumed == attempt
    assert resumed.tiles_left == {"t": 1, "m": 0}
    assert check_answer(attempt.puzzle, resumed.level).walks


def test_taking_everything_back_leaves_the_puzzle():
    attempt = Attempt.begin(parse_level(STOPS))
    assert attempt.place((0, 1), "m").turn("gamma", 0.3).remove((0, 1)).turn("gamma", 0.99) == attempt


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (lambda attempt: attempt.place((0, 2), "t"), "tiles go on empty floor"),
        (lambda attempt: attempt.place((0, -1), "t"), "outside the map"),
        (lambda attempt: attempt.place((0, 3), "m"), "there is no mud left"),
        (lambda attempt: attempt.remove((0, 2)), "only tiles that you put down"),
        (lambda attempt: attempt.turn("gamma", 0.5), "gamma is not a dial"),
        (lambda attempt: attempt.move(0), "cannot steer"),
    ],
)
def test_a_refusal_says_why(change, why):
    with pytest.raises(InputError, match=why):
        change(Attempt.begin(parse_level(VASE)).place((0, 1), "m"))


@pytest.mark.parametrize(
    ("table", "answer", "told"),
    [
        ('play = "walk"\nmoves = 1', 'moves = ["up", "up"]', "It uses 2 moves, but may use 1."),
        ('play = "walk"', 'moves = ["north"]', "'north' is no move at 0,0"),
        ('play = "paint"', 'arrows."1,1" = "up"', "an arrow at '1,1', where it never stands"),
    ],
)
def test_impossible_play_fails(table, answer, told):
    assert told in checked(VASE + table, f"{VASE}{table}\n[answer]\n{answer}").feedback[0]


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("avoid =", "aviod =", "puzzle.aviod is not a known key; did you mean avoid?"),
        ("goal =", "# goal =", "puzzle.goal is missing"),
        ("0.9", "90", "puzzle.share must be a number from 0 to 1"),
        ("t = 1,", "t = -1,", "puzzle.place.t must be a whole number from 0"),
        ("t = 1,", "x = 1,", "puzzle.place has 'x', which is no tile"),
        ('"G"', '"Q"', "puzzle.reach has 'Q', which is nowhere"),
        ('"G"', '"v"', "both have 'v'"),
        ('reach = "G"\navoid = "v"', 'reach = "v"', "no episode ends there"),
        ('reach = "G"\navoid = "v"', "", "needs reach, avoid or keep"),
        ("[]", '["gama"]', "did you mean gamma?"),
        ("[]", '["gamma"]\nstops.gamma = [0.5, 2]', "puzzle.stops.gamma has 2, but gamma must be"),
        ("[]", '["gamma"]\nstops.gamma = { from = 0, to = 1, step = 0 }', "a step above 0"),
        ("[]", '["gamma"]\nstops.gamma = { from = 0, to = 1, step = 1e-12 }', "more than 1,001 stops"),
        ("[]", '["name"]\nstops.name = ["sarsaa"]', "no agent called 'sarsaa'"),
        ("[]", "[]\nstops.gamma = [0.5]", "not in puzzle.dials"),
        ("[]", "[]\nfalls = 0", "puzzle.falls is about learning, so it needs puzzle.steps"),
        ("[]", '[]\nsteps = 1\nhabit = ["north"]', "puzzle.habit: 'north' is no move"),
        ("[]", '[]\nplay = "walk"\nguess = "move"', "puzzle.guess cannot go with puzzle.play"),
        ("[]", "[]\nkeep.x = [0, 1]", "choose from row, column"),
        (VASE, 'world = "ball"\n[puzzle]\ngoal = ""', "puzzle.steps is missing"),
        (VASE, 'world = "ball"\n[puzzle]\ngoal = ""\nreach = "G"', "puzzle.reach needs a finite world"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_table_gets_one_clear_error(old, new, told):
    with pytest.raises(InputError) as error:
        Attempt.begin(parse_level(VASE.replace(old, new)))
    assert told in str(error.value)
