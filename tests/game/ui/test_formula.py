import numpy as np
import pytest

from agents.catalogue import METHODS
from game.files.levels import built_in
from game.play.session.trainer import pane_of
from game.play.snapshot import Snapshot
from game.play.training.run import Run
from game.ui.panels.formula import step_story, terms_of
from game.ui.stage import Stage
from game.worlds.catalogue import level_from
from tests.method_tools import tables_of_returns


def worked_out(terms):
    """The two sides of the formula as a student would read them off the screen."""
    text = " ".join(term.number or term.name for term in terms)
    left, right = text.replace("−", "-").replace("×", "*").replace(",", "").split("←")
    return float(left), eval(right)


@pytest.mark.parametrize("blended", [False, True])
@pytest.mark.parametrize("name", METHODS)
def test_the_numbers_on_screen_add_up_to_the_change_in_the_table(name, blended):
    run, checked = Run(built_in("noisy-maze").level, 1, METHODS[name]), 0
    run.advance(300)
    for _ in range(200):
        tables = tables_of_returns(run)
        earlier = [table.copy() for table in tables]
        run.step()
        report, update = run.learner.log.notes, run.last[1].update
        if update:
            shown, computed = worked_out(terms_of(update, blended))
            assert shown == pytest.approx(computed, abs=0.004)
            entry = report.row, report.action
            table = next(
                now
                for now, was in zip(tables, earlier, strict=True)
                if was[entry] == update.before and (now[entry] != was[entry] or update.after == update.before)
            )
            # Planning, traces and returns may go on to change the same entry again.
            if np.count_nonzero(run.touched_rows() == report.row) == 1:
                assert shown == pytest.approx(table[entry], abs=0.0006)
            checked += 1
    assert checked >= 5


def story(data, action, epsilon=0):
    run = Run(level_from(data | {"agent": {"epsilon": epsilon, "random_starts": 0}}))
    run.step(action)
    return step_story(Stage().view(run.level), Snapshot(run.level, ()), pane_of(run))


def test_a_step_is_told_with_its_slip_and_whether_it_explored():
    assert (
        story({"map": "S.", "slip": {"right": 1}}, 0)
        == "You chose up from (0, 0), slipped right, reward −0.04"
    )
    assert (
        story({"map": "SG", "slip": {}}, 1)
        == "You chose right from (0, 0), moved right, reward 1.00, episode over"
    )
    assert story({"map": "S", "slip": {}}, None, epsilon=1).startswith("Explored: chose")
    assert story({"map": "S", "slip": {}}, None).startswith("Exploited: chose")
    assert "bumped a wall" in story({"map": "S", "slip": {}}, 2)
