"""Scripted players for chess and the traffic lights. Each sees only the pose on its board."""

import numpy as np

from game.worlds.finite.chess.endgame import endgame
from game.worlds.finite.chess.pose import Game, state_of
from game.worlds.finite.traffic.junction import parts_of


def pose_in(match):
    return match.snapshot().panes[0].actors[0].pose


def played(match, choose, seconds=0.7):
    """To its end. `choose` sees the board, and gives an action or None."""
    while match.phase != "over":
        match.next_round()
        match.update(seconds)
        if match.phase == "playing":
            match.choose(choose(pose_in(match)))
    return match


def at_random(seed):
    rng = np.random.default_rng(seed)

    def choose(pose):
        game = Game.from_pose(pose)
        return int(rng.choice([*game.moves(), *game.replies()]))

    return choose


def perfectly(pose):
    game, table = Game.from_pose(pose), endgame()
    if replies := game.replies():
        return max(replies, key=lambda step: np.append(table.mate_in, 99)[state_of(replies[step])])
    return min(game.moves(), key=lambda action: table.lasts[table.moves[game.state, action]])


def until_empty(pose):
    *queues, green = parts_of(pose[0])
    return 1 - green if queues[1 - green] and not queues[green] else green
