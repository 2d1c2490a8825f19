"""King and rook against king, against a published table and python-chess."""

from functools import cache

import chess
import numpy as np
import pytest
from pytest import approx

from agents.exact.optimal import optimal_values
from agents.support.errors import InputError
from game.play.training.run import Run
from game.worlds.catalogue import level_from, outline_of, world_of
from game.worlds.finite.chess.board import Position
from game.worlds.finite.chess.endgame import endgame
from game.worlds.finite.chess.pose import Game, position_named, state_of

# Bain and van Hoff's table in the UCI repository: positions with Black to move, won in 0, 1, ... 16 moves.
WON_IN = [27, 78, 246, 81, 198, 471, 592, 683, 1433, 1712, 1985, 2854, 3597, 4194, 4553, 2166, 390]
DRAWN = 2796


def world(**keys):
    return world_of(level_from({"world": "chess", **keys}))


@cache
def values():
    return optimal_values(world().mdp, 1.0)


def board_of(position, turn=chess.WHITE):
    board = chess.Board(None)
    board.set_piece_map(dict(zip(position, map(chess.Piece.from_symbol, "KRk"), strict=True)))
    board.turn = turn
    return board


def position_on(board):
    """A rook that was taken counts as under the black king."""
    black = board.king(chess.BLACK)
    return Position(board.king(chess.WHITE), next(iter(board.pieces(chess.ROOK, chess.WHITE)), black), black)


def after_each_move(board):
    for move in list(board.legal_moves):
        name = board.san(move).rstrip("+#")
        board.push(move)
        yield name
        board.pop()


def test_the_solver_gives_the_published_counts():
    table = endgame()
    lasts = np.where(table.legal_replies, np.append(-values(), np.inf)[table.replies], -1).max(axis=1)
    lasts = np.where(lasts >= 0, lasts, np.where(table.mated, 0, np.inf))
    moves, counts = np.unique(lasts, return_counts=True)
    assert (moves.tolist(), counts.tolist()) == ([*range(17), np.inf], [*WON_IN, DRAWN])
    assert len(values()) == 21_959 and (-values() == table.mate_in).all()


def test_moves_replies_and_endings_agree_with_python_chess():
    random, best = world(defence="random"), world()
    near_mates = np.flatnonzero(values() >= -1)[::12]
    seen = set()
    for state in [*range(0, 21_959, 431), *near_mates]:
        board = board_of(position_named(random.state_name(state)))
        actions = {random.action_name(state, action): action for action in random.feasible_actions(state)}
        assert board.is_valid() and len(actions) == board.legal_moves.count()
        for name in after_each_move(board):
            expected = [
                (-100, None) if board.is_insufficient_material() else (-1, state_of(position_on(board)))
                for _ in after_each_move(board)
            ] or [(-1 if board.is_checkmate() else -100, None)]
            seen.add((board.is_checkmate(), board.is_stalemate(), (-100, None) in expected))
            chances, landings, rewards, ended = zip(*random.mdp.outcomes(state, actions[name]), strict=True)
            found = [(r, None if e else s) for s, r, e in zip(landings, rewards, ended, strict=True)]
            assert sorted(found, key=str) == sorted(expected, key=str)
            assert set(chances) == {1 / len(expected)}

            ((_, landing, reward, over),) = best.mdp.outcomes(state, actions[name])
            assert (reward, None if over else landing) in expected
            worst = min(paid + (0 if then is None else values()[then]) for paid, then in expected)
            assert reward + (0 if over else values()[landing]) == worst
    assert len(seen) == 4  # play went on, or ended in mate, in stalemate, or with the rook taken


def test_mirror_images_are_one_state():
    board = board_of(position_named("Kf6 Rb2 kg8"))
    images = set()
    for flip in (chess.flip_vertical, chess.flip_diagonal) * 4:
        board = board.transform(flip)
        images.add(position_on(board))
    assert len(images) == 8 and len(set(map(state_of, images))) == 1


@pytest.mark.parametrize("defence", ["best", "random"])
def test_what_is_shown_is_one_legal_game_on_a_board_that_never_flips(defence):
    run = Run(world(defence=defence, start="Kg7 Rb6 ke4").level)
    board, endings = board_of(position_named("Kg7 Rb6 ke4")), set()
    for _ in range(300):
        move, game = run.step(), Game.from_pose(run.driver.pose)
        board = board or board_of(game.before)
        assert position_on(board) == game.before
        for name in filter(None, game.notation):
            assert board.san_and_push(board.parse_san(name)) == name
        over = not any(board.legal_moves) or board.is_insufficient_material()  # it has no limit on moves
        assert over == move.terminated == bool(game.ending)
        assert outline_of(run.level).holds(run.driver.pose, 7)
        if move.terminated or move.truncated:
            board = None
            endings.add(game.ending)
        else:
            assert state_of(position_on(board)) == move.next_state[0]
    assert "rook taken" in endings


def test_a_level_may_start_from_one_position():
    mate = world(start="Kg6, Ra1, kg8", draw_reward=-7)
    (state,) = mate.starts
    assert mate.level.start == "Kg6 Ra1 kg8" and values()[state] == approx(-1)
    assert set(mate.mdp.reward.tolist()) == {-1, -7}
    env = mate.env()
    action = next(a for a, after in Game.from_pose(env.pose).moves().items() if after.rook == chess.A8)
    assert env.step(action).terminated and Game.from_pose(env.pose).ending == "checkmate"


@pytest.mark.parametrize(
    ("start", "cause"),
    [
        ("Ka1 Rb2", "a position like"),
        ("Ka1 Ra1 kc4", "two pieces on one square"),
        ("Ka1 Rh8 kb2", "kings side by side"),
        ("Ka1 Rc1 kc4", "Black in check"),
    ],
)
def test_an_impossible_start_is_refused_with_its_cause(start, cause):
    with pytest.raises(InputError, match=cause):
        world(start=start)
