"""The endgame as a world. The agent plays White, and Black's reply is part of each move's outcome."""

from functools import cache, cached_property, lru_cache
from typing import Annotated, Literal, Self, get_args

import numpy as np

from agents.exact.mdp import MDP, mdp_of_columns
from agents.support.arrays import Bools, Ints
from agents.support.declare import about, number
from agents.support.settings import LARGEST_REWARD
from game.worlds.env import Pose
from game.worlds.finite.chess.board import FILES, KING_STEPS, RANKS, SQUARE_NAMES, white_moves
from game.worlds.finite.chess.endgame import endgame, turns
from game.worlds.finite.chess.pose import Game, position_named, position_of, state_of
from game.worlds.finite.numbered import NumberedWorld
from game.worlds.finite.tuning import Survey, reward_size_of, survey_of
from game.worlds.level import Level
from game.worlds.outline import Outline
from game.worlds.world import MatchOffer

Defence = Literal["best", "random"]
MOVE_REWARD = -1.0


class ChessLevel(Level, frozen=True, kw_only=True, tag="chess"):
    defence: Annotated[Defence, about("Black resists for longest, or makes any legal move")] = "best"
    draw_reward: Annotated[
        float,
        number(
            "Draw reward",
            "paid for a move that loses the rook or gives stalemate",
            -LARGEST_REWARD,
            LARGEST_REWARD,
            1.0,
            (-100, 0),
        ),
    ] = -100.0
    start: str = ""  # a position; empty is any, evenly

    def cleaned(self) -> Self:
        return self.replace(start=position_named(self.start).name) if self.start else self


class Chess(NumberedWorld):
    level_type = ChessLevel
    level: ChessLevel
    ramp_seconds = 11.0  # its table is too big for the cache, so the last steps take longer than planned
    walking_pace = 1.0
    speeds = (1, 2, 5, 10, 50, 1000, 10_000, 100_000, 1_000_000)
    actions = (
        *(f"king {way}" for way in KING_STEPS),
        *(f"rook to file {file}" for file in FILES),
        *(f"rook to rank {rank}" for rank in RANKS),
    )

    def __init__(self, level: ChessLevel) -> None:
        self.level = level

    @classmethod
    def outline(cls, level: Level) -> Outline:
        states = len(turns()[0].positions.king)
        return cls.outline_from("king and rook against king", states, cls.actions).posed(*[64] * 6)

    @cached_property
    def mdp(self) -> MDP:
        return _paying(self.level.defence, self.level.draw_reward)[0]

    @cached_property
    def starts(self) -> Ints:
        start = self.level.start
        return np.array([state_of(position_named(start))]) if start else self.practice_starts

    @cached_property
    def _survey(self) -> Survey:
        return _rules(self.level.defence)[2]

    @cached_property
    def _reward_size(self) -> float:
        return _paying(self.level.defence, self.level.draw_reward)[1]

    def prepare_edits(self) -> None:
        for defence in get_args(Defence):
            _paying(defence, self.level.draw_reward)

    def goal_outcomes(self) -> Bools:
        mdp, drawn, _ = _rules(self.level.defence)
        return mdp.ended & ~drawn

    def matches(self) -> list[MatchOffer]:
        return [
            MatchOffer("Defence", "Black against the agent", "It goes from hopeless to perfect.", self.level),
            MatchOffer("Par", "White against par", "Mate in as few moves as you can.", self.level),
        ]

    def needs_relearning(self, before: Level) -> bool:
        return not self.level.same_world(before.replace(start=self.level.start))

    def flaw(self) -> tuple[str, str] | None:
        reward = self.level.draw_reward
        if reward <= MOVE_REWARD * endgame().mate_in.max():
            return None
        return f"A draw pays {reward:zg}, so giving the rook away can beat mating", "set Draw reward to -100"

    def state_name(self, state: int) -> str:
        return position_of(state).name

    def action_name(self, state: int, action: int) -> str:
        return _move_names()[state][action]

    def first_pose(self, state: int) -> Pose:
        """A level's own start stands as it was written."""
        written = bool(self.level.start) and state == self.starts[0]
        return Game.at(position_named(self.level.start) if written else position_of(state)).pose

    def pose_after(self, pose: Pose, action: int, outcome: int) -> Pose:
        game = Game.from_pose(pose).moved(action)
        landing = -1 if self.mdp.ended[outcome] else self.mdp.next_state[outcome]
        replies = (game.replied(after) for after in game.replies().values() if state_of(after) == landing)
        return next(replies, game).pose


@cache
def _move_names() -> list[list[str]]:
    """By state and action, all at once: a table of values or a policy needs every one."""
    after = white_moves(turns()[0].positions)[0]
    by_king = np.arange(len(Chess.actions)) < len(KING_STEPS)
    kings, rooks = (np.array([piece + square for square in SQUARE_NAMES], object) for piece in "KR")
    return np.where(by_king, kings[after.king], rooks[after.rook]).tolist()


@lru_cache(maxsize=3)
def _paying(defence: Defence, draw_reward: float) -> tuple[MDP, float]:
    """The MDP, and the size of its rewards."""
    mdp, drawn, survey = _rules(defence)
    mdp = mdp._replace(reward=np.where(drawn, draw_reward, MOVE_REWARD))
    return mdp, reward_size_of(mdp, survey)


@cache
def _rules(defence: Defence) -> tuple[MDP, Bools, Survey]:
    """The MDP with every move costing the same, which of its outcomes are draws, and its survey.

    Practice begins anywhere, so that is taken from every start, whichever the level has.
    """
    table = endgame()
    # With no legal reply this picks a stand-in, since the move that ends the game needs an outcome too.
    played = np.arange(len(KING_STEPS)) == table.resistance.argmax(axis=1, keepdims=True)
    if defence == "random":
        played |= table.legal_replies
    landings = np.where(table.legal_replies, table.replies, -1)

    pairs = np.flatnonzero(table.moves >= 0)
    after = table.moves.ravel()[pairs]
    landing, count = landings[after][played[after]], played.sum(axis=1)[after]
    state, action = np.divmod(pairs.repeat(count), table.moves.shape[1])
    ended, chance, reward = landing < 0, (1 / count).repeat(count), np.full(len(state), MOVE_REWARD)
    states, actions = table.moves.shape
    mdp = mdp_of_columns(
        state, action, np.where(ended, state, landing), chance, reward, states, actions, ended
    )
    return mdp, ended & ~table.mated[after].repeat(count), survey_of(mdp, np.arange(states))
