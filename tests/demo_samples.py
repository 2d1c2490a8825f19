"""Snapshots written by hand, and demos made of them."""

import numpy as np
from msgspec.structs import replace

from agents.values.estimates import Estimates
from game.files.demos.scripted import write_demo
from game.play.evaluation.measures import computed_estimates
from game.play.snapshot import (
    Actor,
    Chart,
    Counters,
    Pane,
    Scoreboard,
    Series,
    Snapshot,
    StepDetail,
    Trail,
    Update,
)
from game.worlds.catalogue import level_from
from game.worlds.env import Move

CORRIDOR = level_from(
    {"map": "S..G", "title": "=corridor", "slip": {}, "step_reward": -1, "agent": {"gamma": 1}}
)
WIDE = level_from({"map": "S" + "." * 218 + "G"})
CART = level_from({"world": "cart-pole"})


def right(column, actor="agent"):
    """One move along the corridor."""
    return Move((0, column), 1, 1.0 if column == 2 else -1.0, (0, column + 1), column == 2, False, 1, actor)


def stepped(move, steps, pace=0.5):
    actor = Actor("Q-learning", "agent", move.next_state, move, steps)
    return Snapshot(CORRIDOR, (Pane(actors=(actor,)),), counters=Counters(steps), pace=pace, moves=(move,))


def every_part():
    """Six snapshots that between them use every record and every part of a snapshot."""
    exact = np.array([[-2, -1, -2, -2], [-1, 0, -1, -2], [0, 1, 0, -1], [0, 0, 0, -np.inf]])
    q, visits = np.zeros((4, 4)), np.zeros((4, 4), np.int64)
    chart = Chart("Return", (Series("exploring", ((1, -7.0), (2, -1.0))),), -1.0)
    for column in (0, 1):
        q[column, 1], visits[column, 1] = -0.3, 1
        update = Update("Q(s, a)", "r", "max Q(s′, ·)", 0.0, 0.3, -1.0, 1.0, 0.0, -0.3)
        shown = stepped(right(column), column + 1)
        step_detail = StepDetail(True, update, (column,), "1 replayed", ((0, 1),))
        pane = replace(shown.panes[0], estimates=Estimates(q, visits), step_detail=step_detail, buffer=(1, 8))
        panes = pane, Pane("Exact", estimates=computed_estimates(exact))
        yield replace(shown, panes=panes, overlays=("error", "policy")[column:], exact=exact, chart=chart)
    yield Snapshot(WIDE, (Pane(revealed=((0, 0), (0, 1))),))
    yield Snapshot(WIDE.replace(map="S#" + WIDE.map[2:]), (Pane(),))
    push = Move((0, 0, 0.01, 0), 1, 1.0, (0, 0.2, 0.01, -0.3), False, False, 1)
    tiles = Estimates(np.full((6400, 2), 1.5), np.ones((6400, 2), np.int64), None, np.full(6400, 2.0), True)
    cart = Actor("Actor-critic", "agent", (0, 0.2, 0.01, -0.3, 10, 0), push, 1, 1, 1.0, (0, 0.1, 0, 0))
    pane = Pane("Cart", (cart,), tiles, ((1, 0, 0.125, 0, 0, 0),))
    yield Snapshot(CART, (pane,), ("values", "policy"), counters=Counters(64), pace=0.02, moves=(push,))
    you = Actor("You", "human", (0, 3), right(2, "human"), 3, 3, -1.0)
    trail = Trail("human", ((0, 0), (0, 1), (0, 2), (0, 3)), (((0, 1), 0, 1.0),))
    board = Scoreboard(
        "Race", ("You", "Rookie"), ("human", "agent"), (2, 1), "note", "You win", ("#A", "b"), 7
    )
    yield Snapshot(
        CORRIDOR, (Pane("", (you,), trails=(trail,)),), scoreboard=board, pace=0.1, moves=(you.move,)
    )


def demo_of(folder, snapshots, frame_seconds=1.0):
    return write_demo(folder / "sample.demo", snapshots, frame_seconds)


def moves_in(demo):
    return [move for _, snapshot in demo.moments() for move in snapshot.moves]
