from itertools import combinations

import numpy as np
import pytest
from pygame import FRect

from game.files.levels import built_in
from game.play.evaluation.measures import computed_estimates, optimum
from game.play.snapshot import Pane, Snapshot, Trail
from game.ui.canvas import Canvas
from game.ui.picture import Painter
from game.ui.theme import THEMES
from game.ui.views.mdp.board import draw_state
from game.ui.views.mdp.plots import Curves, Maps
from game.ui.views.mdp.reading import Look, Reading
from game.ui.views.mdp.table import Table
from game.worlds.catalogue import level_from, world_of
from game.worlds.finite.table.edits import Part
from tests.on_screen import texts, writing


def random_level(states, actions, outcomes, seed=0):
    rng = np.random.default_rng(seed)
    rows = [
        [f"s{state}", f"a{action}", f"s{landing}", 1 / outcomes, int(rng.integers(-2, 3))]
        for state in range(states)
        for action in range(actions)
        for landing in rng.choice(states, outcomes, replace=False)
    ]
    return level_from({"world": "mdp", "transitions": rows})


def painted(level, gamma=0.9):
    estimates = computed_estimates(optimum(world_of(level), gamma).q)
    painter = Painter((950, 480), scale=1)
    with writing() as lines:
        painter.boards(Snapshot(level, (Pane(estimates=estimates),), ("values", "policy")))
    return painter._stage.view(level), lines


def repainted(player):
    """A board that was painted a moment ago is only copied, and writes nothing."""
    player.scene.view._painted = None, None, 0.0
    return texts(player)


@pytest.mark.parametrize(
    "name", ["recycling-robot", "bandit", "random-walk", "maximisation-bias", 0, 1, 2, 3]
)
def test_no_part_of_a_diagram_is_over_another_or_off_the_board(name):
    level = built_in(name).level if isinstance(name, str) else random_level(3 + 2 * name, 2, 2, name)
    parts = painted(level)[0].diagram.parts
    assert all(FRect(0, 0, 950, 480).contains(rect) for rect in parts.values())
    assert not [(a, b) for a, b in combinations(parts, 2) if parts[a].inflate(-1, -1).colliderect(parts[b])]


def test_actions_that_share_their_arrows_make_way_for_another():
    rows = [["A", "left", "B", 1, 0], ["A", "right", "home", 1, 0], ["B", "back", "A", 1, 0]]
    rows += [["B", bet, end, 0.5, 0] for bet in range(8) for end in ("won", "lost")]
    parts = painted(level_from({"world": "mdp", "transitions": rows}))[0].diagram.parts
    assert all(FRect(0, 0, 950, 480).contains(rect) for rect in parts.values())


def test_a_chain_is_a_line_in_its_order():
    parts = painted(built_in("random-walk").level)[0].diagram.parts
    centres = [parts[Part(name)].center for name in ("left end", *"ABCDE", "right end")]
    assert centres == sorted(centres) and np.ptp([y for _, y in centres]) < 0.01


def test_the_gamblers_plot_has_every_tie():
    view, _ = painted(built_in("gambler").level, 1.0)
    problem, scene = view.scene.problem, view.scene
    greedy = Reading(problem, scene.snapshot, scene.pane, Painter((9, 9))._canvas.theme).greedy(
        np.array([51])
    )
    assert isinstance(view.board, Curves)
    assert [problem.actions[action] for action in np.flatnonzero(greedy)] == ["1", "49"]


def test_blackjacks_maps_hit_as_often_as_the_books():
    view, lines = painted(built_in("blackjack").level, 1.0)
    # Figure 5.2: 60 + 3 hands with a usable ace, and 25 + 2 without.
    assert isinstance(view.board, Maps) and [text for text, _ in lines].count("H") == 90


def test_a_person_takes_actions_by_keys_or_by_mouse(player):
    live = player.open("recycling-robot").live
    player.press("right", "right", "enter")
    assert (live.run.steps, live.run.last[0].actor, live.run.last[0].reward) == (1, "human", 1)
    player.click("take 0")
    assert (live.run.steps, live.run.last[0].reward) == (2, 2)
    assert any("You chose search in high" in text for text in texts(player))


def test_an_mdp_is_built_by_keys_alone_and_undone(player):
    player.press("ctrl+shift+n")
    blank = player.live.level
    player.press("s", "enter")
    player.type("pit")
    player.press("enter", "a", "enter", "o", "down", "enter", "enter", "enter")
    player.type("-2")
    player.press("enter")
    rows = [row[:5] for row in player.live.level.transitions.rows()]
    assert rows[1:] == [("pit", "a1", "A", 0.5, 0), ("pit", "a1", "end", 0.5, -2)]
    player.press(*["ctrl+z"] * 5)
    assert player.live.level == blank


def test_a_dragged_state_stays_where_it_is_dropped_and_no_other_moves(player):
    live = player.open("recycling-robot").live
    diagram = player.scene.view.diagram
    high, (x, y), run = diagram.place(0).center, diagram.place(1).center, live.run
    player.drag((x, y), (x - 20, y + 30), (x - 40, y + 60))
    assert diagram.place(1).center == pytest.approx((x - 40, y + 60), abs=2)
    assert diagram.place(0).center == pytest.approx(high, abs=1)
    assert live.level.positions.keys() == {"high", "low"} and live.run is run and len(live.undo.past) == 1


def test_a_large_mdps_table_is_searched_by_typing(player):
    live = player.open(random_level(300, 2, 2)).live
    player.press("ctrl+f", "s", "2", "9")
    player.until(lambda: "11 states" in repainted(player))
    player.press("enter")
    assert isinstance(player.scene.view.board, Table) and "State s29: 2 actions" in repainted(player)
    assert live.run.steps == 0


def test_planning_backs_up_only_feasible_actions(player):
    live = player.open("recycling-robot").live
    live.plan("policy-iteration")
    player.press("right")
    assert any("sets V(high) to 1.500" in text for text in texts(player))


def test_a_name_that_is_a_number_is_told_from_the_value_under_it():
    rows = [[0, 1, 1, 1, 3], [1, 2, 0, 1, 3]]
    _, lines = painted(level_from({"world": "mdp", "transitions": rows}))
    assert {"s = 0", "s = 1", "a = 1", "a = 2"} <= {text for text, _ in lines}


def test_a_diagram_tags_mistakes_with_all_that_they_cost():
    level = built_in("recycling-robot").level
    trail = Trail("human", (), (((0,), 1, 0.5), ((0,), 1, 0.25), ((1,), 0, 2.0)))
    with writing() as lines:
        Painter((950, 480), scale=1).boards(Snapshot(level, (Pane(trails=(trail,)),), ()))
    assert sorted(text for text, _ in lines if "cost" in text) == ["cost 0.75", "cost 2.00"]


@pytest.mark.parametrize("width", [76, 114])
def test_no_hand_of_blackjack_is_cut_short(width):
    problem, canvas = (
        world_of(built_in("blackjack").level).problem,
        Canvas.blank((200, 200), THEMES["dark"], 0.8),
    )
    look = Look(canvas.theme.panel, canvas.theme.text, "")
    with writing() as lines:
        for state in np.flatnonzero(problem.standing).tolist():
            draw_state(canvas, FRect(0, 0, width, width), problem.state_name(state), look, False, width / 76)
    assert len(lines) >= 200 and not [text for text, _ in lines if "…" in text]
