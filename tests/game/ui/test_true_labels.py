"""What a screen says of a number or a picture is true of it."""

from msgspec.structs import replace

from game.files.demos.listing import result_of
from game.files.levels import built_in
from game.play.snapshot import Counters, Snapshot
from game.ui.dialogs.figure import _stilled
from game.ui.export.figures import board_figure
from game.ui.screens.puzzle.victory import against_par
from game.ui.views.chess.view import ChessView
from game.worlds.finite.chess.board import SQUARE_NAMES
from game.worlds.finite.chess.pose import Game, position_named, state_of
from game.worlds.puzzle import Par, Puzzle


def test_a_demo_says_whose_share_of_optimal_moves_it_lists():
    last = Snapshot(built_in("two-ways-round").level, (), counters=Counters(episodes=1, optimal_moves=0.0))
    assert result_of(last) == "1 episode, agent's policy 0% optimal"


def test_a_mean_number_of_steps_is_called_an_average():
    table = Puzzle(goal="Reach the star.", par=Par(steps=18))
    assert against_par(table, "steps", 17.84) == "Par is 18 steps; it averages 17.8"
    assert against_par(replace(table, play="walk"), "steps", 14) == "Par is 18 steps; you used 14"


def test_an_exported_board_has_the_marks_of_a_step_that_could_be_seen(player):
    live = player.open("two-ways-round").live
    live.step()
    player.until(lambda: live.snapshot().panes[0].step_detail and live.snapshot().pace)
    shown = live.snapshot()
    assert board_figure(_stilled(shown)) != board_figure(_stilled(replace(shown, pace=0.0)))


def test_the_chess_map_moves_each_piece_when_the_board_does():
    before, after = position_named("Kd4 Rf2 kg6"), position_named("Ke4 Rf2 kg5")
    view, game = ChessView("board"), Game(state_of(after), after, before)
    view._set_gliding(0.0, 0.6, Game.at(before), game)  # each of the two takes 0.2 s
    seen = [view._as_seen(game, now) for now in (0.05, 0.2, 0.35)]
    assert seen == [before, before._replace(king=SQUARE_NAMES.index("e4")), after]
