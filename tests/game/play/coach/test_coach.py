import json
import re
import time
from itertools import pairwise

import pytest

from agents.catalogue import METHODS
from game.cli import main
from game.files.level_text import parse_level
from game.play.coach.advice import Advice, Trouble
from game.play.coach.analysis import analysis_of
from game.play.coach.coach import SteadyAdvice
from game.play.evaluation.measures import optimum
from game.play.session.evaluator import Evaluator
from game.play.training.run import Run
from tests.course import SEEDS, coached, destination, dragged, greedy, trained

_SLIDERS = {
    "Discount γ": "gamma",
    "Learning rate α": "alpha",
    "Exploration ε": "epsilon",
    "Random starts": "random_starts",
    "Step reward": "step_reward",
    "episode_limit": "episode_limit",
}


def maze(rows, rules=""):
    return parse_level('map = """\n' + "\n".join(rows.split()) + '\n"""\n' + rules)


def asked_for(advice):
    """The settings that the sentence names, read as a student would read them."""
    if "Automatic ε and α" in advice.remedy:
        return {"alpha": None, "epsilon": None}
    pairs = re.findall(rf"({'|'.join(_SLIDERS)}) to ([−\d.]+)", advice.remedy)
    assert pairs
    return {_SLIDERS[name]: json.loads(number.replace("−", "-")) for name, number in pairs}


_CORRIDOR = maze("S" + "." * 150 + "G", "step_reward = 0\nslip = {}")
_PAST_A_PIT = maze("#####H###### S..........G #####H######")
AILING = {
    "cut-off episodes": (Trouble.NEVER_REACHED, dragged("discount", episode_limit=20, random_starts=0.0)),
    "a long corridor": (Trouble.NEVER_REACHED, dragged(_CORRIDOR, episode_limit=400, random_starts=0.0)),
    "no exploration": (Trouble.STOPPED_EXPLORING, dragged("exploration", epsilon=0.0)),
    "a hasty decay": (Trouble.STOPPED_EXPLORING, dragged("exploration", epsilon=0.3, epsilon_decay=0.5)),
    "α of 1": (Trouble.ALPHA_TOO_HIGH, dragged("two-ways-round", alpha=1.0)),
    "α of 0.9 on ice": (Trouble.ALPHA_TOO_HIGH, dragged("frozen-lake", alpha=0.9)),
    "γ of 0": (Trouble.SHORT_SIGHTED, dragged("two-ways-round", gamma=0.0)),
    "γ too low to dare": (Trouble.SHORT_SIGHTED, dragged(_PAST_A_PIT, gamma=0.6)),
    "dear steps": (Trouble.PIT_PAYS, dragged("step-reward", step_reward=-3.0)),
    "dear steps in the textbook": (Trouble.PIT_PAYS, dragged("noisy-maze", step_reward=-3.0)),
    "paid steps": (Trouble.ENDLESS_PAYS, dragged("step-reward", step_reward=0.1)),
    "paid steps, undiscounted": (Trouble.ENDLESS_PAYS, dragged("noisy-maze", step_reward=0.1)),
    "free steps, undiscounted": (Trouble.ENDLESS_PAYS, dragged("frozen-lake", gamma=1.0, initial_q=1.0)),
}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("case", AILING)
def test_a_trouble_is_named_and_following_the_advice_cures_it(case, seed):
    trouble, level = AILING[case]
    run = Run(level, seed)
    said = [advice for advice in coached(run) if advice]
    assert {advice.trouble for advice in said} == {trouble}
    assert re.search(r"\d", said[-1].facts)
    run.edit(dragged(level, **asked_for(said[-1])))
    if "forget" in said[-1].remedy:
        run = Run(run.level, seed)
    terminated = run.episode_log.totals.terminated
    assert coached(run)[-1] is None
    assert greedy(run) == pytest.approx(optimum(run.world, run.gamma).start_value, rel=0.05, abs=0.03)
    assert run.recent_return is not None and run.episode_log.totals.terminated > terminated


@pytest.mark.parametrize(
    ("trouble", "name", "sliders"),
    [
        (Trouble.SHORT_SIGHTED, "cart-pole", {"gamma": 0.5}),
        (Trouble.STOPPED_EXPLORING, "cart-pole", {"epsilon": 0.0, "initial_q": -50.0}),
        (Trouble.ALPHA_TOO_HIGH, "ball", {"alpha": 1.0}),
    ],
)
def test_a_physical_world_gets_the_advice_that_applies(trouble, name, sliders):
    run = Run(dragged(name, **sliders))
    said = [advice for advice in coached(run) if advice]
    assert {advice.trouble for advice in said} == {trouble}
    run.edit(dragged(run.level, **asked_for(said[-1])))
    run.advance(run.tuning.budget // 2)
    assert greedy(run) > run.world.best_return / 2


def test_a_walled_in_start_is_reported_at_once_and_opening_it_cures_that():
    run = Run(maze("S.#.. ..#.G"))
    advice = coached(run)[0]
    assert advice.trouble is Trouble.IMPOSSIBLE and "only 4 cells of 7" in advice.sentence
    run.edit(maze("S.#.. ....G"))
    assert not any(coached(run)) and destination(run) == "G"


def test_a_costly_maze_with_no_goal_is_reported():
    assert "no goal" in coached(Run(maze("S...")))[0].sentence


def test_the_distance_to_the_goal_counts_wind_and_teleports():
    for name, moves in (("windy", 15), ("teleports", 21), ("cliff", 13)):
        run = Run(dragged(name))
        assert analysis_of(run.level, run.world, run.gamma, optimum(run.world, run.gamma)).distance == moves


@pytest.mark.parametrize(
    "level",
    [
        maze("S.H ...", "step_reward = 0.1"),
        maze(".A. S..", 'step_reward = 0\n[cells]\nA = { reward = 10, on = "leave", then = [1, 1] }'),
        maze("HHHHH S...G HHHHH", "step_reward = 0\n[cells]\nH = { reward = 0 }\n"),
        maze("HHHHHHH S.....G HHHHHHH", "step_reward = 0\n[cells]\nH = { reward = 0 }\n"),
        dragged("near-or-far", gamma=0.5),
        dragged("foraging", gamma=0.7),
        dragged("discount", gamma=0.7),
    ],
    ids=["survival", "paying teleport", "thin ice", "thinner ice", "near exit", "poor patch", "faint goal"],
)
def test_unusual_tasks_that_are_learned_well_get_no_advice(level):
    assert not any(coached(Run(level)))


@pytest.mark.parametrize("method", ["sarsa", "expected-sarsa"])
@pytest.mark.parametrize("name", ["cliff", "cliff-sarsa"])
def test_an_on_policy_method_keeps_away_from_the_cliff_and_at_the_end_is_told_why(method, name):
    run = Run(dragged(name), method=METHODS[method])
    *meanwhile, last = coached(run)
    assert not any(meanwhile) and last.trouble is Trouble.CAUTIOUS
    assert greedy(run) in (-15, -17)


@pytest.mark.parametrize("seed", SEEDS)
def test_relearning_after_an_edit_gets_no_advice(seed):
    run = trained("two-ways-round", seed)
    run.edit(run.level.replace(map=run.level.map.replace("......#", "....#.#", 1)))
    assert not any(coached(run))


def test_advice_outlasts_lucky_verdicts_and_keeps_its_numbers_until_they_are_stale():
    steady = SteadyAdvice()
    first, second = (Advice(Trouble.ALPHA_TOO_HIGH, facts, "lower it") for facts in ("One", "Two"))
    shown = [steady.after(advice, 100) for advice in (None, first, None, None, second, None)]
    assert shown == [None] + [first.sentence] * 5
    assert steady.after(second, 200) == second.sentence
    assert [steady.after(None, 300) for _ in range(8)][-2:] == [second.sentence, None]


def test_reaching_the_goal_once_takes_back_that_it_was_never_reached():
    steady = SteadyAdvice()
    assert steady.after(Advice(Trouble.NEVER_REACHED, "Never", "explore"), 100)
    assert steady.after(None, 101) is None


def next_advice(evaluator, run):
    while evaluator.behind([run]):
        evaluator.update([run])
        time.sleep(0.001)
    return evaluator.evaluation.advice


def test_the_window_gets_steady_advice_which_a_changed_setting_clears(monkeypatch):
    for pause in ("_QUIET_AFTER_EDIT", "_SHORTEST_GAP", "_REST_FACTOR"):
        monkeypatch.setattr(f"game.play.session.evaluator.{pause}", 0)
    run, evaluator, said = Run(dragged("two-ways-round", alpha=0.6)), Evaluator(), []
    for _ in range(60):
        said.append(next_advice(evaluator, run))
        run.advance(run.tuning.budget // 40)
    assert said[0] is None and "α = 0.6" in said[-1]
    assert sum(bool(before) != bool(after) for before, after in pairwise(said)) == 1
    run.edit(dragged(run.level, alpha=0.02))
    evaluator.reset(keep_optimum=True)
    assert next_advice(evaluator, run) is None


def test_train_gives_advice_on_standard_error_and_none_when_all_is_well(capsys, tmp_path):
    main(["train", "exploration", "--epsilon", "0", "--json"])
    output = capsys.readouterr()
    assert json.loads(output.out) and output.err.startswith("Coach: Exploration ended too soon")
    saved = str(tmp_path / "well.agent")
    main(["train", "noisy-maze", "--save", saved])
    main(["train", "--load", saved, "--steps", "0"])
    assert "Coach" not in capsys.readouterr().err
