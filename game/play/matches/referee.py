"""Who takes a round that is played move by move, measured against the best possible play."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from agents.exact.evaluation import policy_values
from game.play.evaluation.measures import (
    chance_of,
    computed_estimates,
    discount_of,
    from_start,
    greedy_policy,
    optimum,
)
from game.play.jobs import OnProgress
from game.play.matches.match import Side, higher, returns_of
from game.play.matches.review import Review, review
from game.play.snapshot import Winner
from game.worlds.catalogue import world_of
from game.worlds.env import Move
from game.worlds.level import Level

_FEW_MOVES = 2.5
_GUESSWORK = 0.6  # of what guessing would have cost: mistakes beyond this leave only luck to win by


class Verdict(NamedTuple):
    winner: Winner
    reason: str = ""  # where the returns alone do not explain it


class Referee:
    """Making one solves the level."""

    def __init__(self, level: Level, report: OnProgress = lambda share: None) -> None:
        def beat() -> None:
            report(0.0)

        world = world_of(level)
        self.gamma = discount_of(level, world)
        best, problem = optimum(world, self.gamma, beat), world.problem
        assert best and problem
        self.exact, self._problem = best.q, problem
        self._policy = greedy_policy(computed_estimates(best.q))
        self._goals = problem.goal_outcomes() & problem.mdp.ended
        # What best play mostly does is what a round asks for.
        self.has_goal = chance_of(problem, self._policy, self._goals, beat) >= 0.5
        self.endless = not self.has_goal and chance_of(problem, self._policy, problem.mdp.ended, beat) < 0.5

    @property
    def brief(self) -> bool:
        """Whether an episode of best play is so short that a guess would often match it."""
        mdp = self._problem.mdp
        moves = policy_values(mdp._replace(reward=np.ones(len(mdp.reward))), 0.99, self._policy)
        return from_start(self._problem, moves) < _FEW_MOVES

    def review(self, side: Side) -> Review:
        return review(self._problem, self.exact, self.gamma, side.moves)

    def arrived(self, moves: Sequence[Move]) -> bool:
        """Whether the last of them ended at a goal."""
        problem, mdp, last = self._problem, self._problem.mdp, moves[-1]
        start, size, _ = mdp.layout.span(problem.state_of(last.state), last.action)
        span = slice(start, start + size)
        same = (mdp.next_state[span] == problem.state_of(last.next_state)) & (mdp.reward[span] == last.reward)
        return last.terminated and bool((same & self._goals[span]).any())

    def _fell_short(self, side: Side) -> bool:
        if side.episodes > 1 or self.arrived(side.moves):
            return False
        return self.has_goal or (self.endless and side.moves[-1].terminated)

    def _guessed(self, side: Side) -> bool:
        """Whether its moves gave away nearly as much as random ones would have, in the same states."""
        rows = self.exact[[self._problem.state_of(move.state) for move in side.moves]]
        chosen, finite = rows[np.arange(len(rows)), [move.action for move in side.moves]], np.isfinite(rows)
        priced = np.isfinite(chosen)
        best, usual = rows[priced].max(axis=1), rows[priced].mean(axis=1, where=finite[priced])
        return bool((best - chosen[priced]).sum() > _GUESSWORK * (best - usual).sum())

    def verdict(self, you: Side, rival: Side, informed: bool = True) -> Verdict:
        """A person who is not `informed` has never seen the world, and so has to guess."""
        # Where steps are free, the discount breaks a tie in favour of whoever was quicker.
        discount = self.gamma if you.episodes == 1 else 1.0
        yours, theirs = zip(returns_of(you, rival), returns_of(you, rival, discount), strict=True)
        ahead = higher(yours, theirs)
        dawdled = self.has_goal and not you.moves[-1].terminated
        if not (dawdled or self.review(you).mistakes):
            return Verdict(0, "Perfect play takes the round, whatever the returns." * (ahead != 0))
        if self._fell_short(you):
            missed = "You reached no goal" if self.has_goal else "You ended early"
            return Verdict(1, f"{missed}, and that loses the round.")
        if informed and (ahead != 1 or self._fell_short(rival)) and self._guessed(you):
            return Verdict(1, "Your moves were little better than guesses, and luck alone takes no round.")
        if self._fell_short(rival):
            return Verdict(0, f"{rival.name} {'reached no goal' if self.has_goal else 'ended early'}.")
        if ahead is None:
            mine, other = (self.review(side).cost for side in (you, rival))
            careful = None if math.isclose(mine, other) else higher((other,), (mine,))
            return Verdict(
                careful, "The returns are equal, so the cheaper mistakes win." * (careful is not None)
            )
        sooner = yours[0] == theirs[0]
        return Verdict(ahead, "The returns are equal, so the discount decides: sooner is better." * sooner)
