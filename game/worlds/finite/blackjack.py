"""Blackjack with an endless deck (Sutton & Barto, 2nd ed., example 5.1)."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from agents.exact.mdp import MDP, mdp_of
from agents.support.arrays import Floats, Ints
from game.worlds.finite.numbered import NumberedWorld
from game.worlds.level import Level
from game.worlds.problem import Axis

ACE = 1
CARDS = {card: (4 if card == 10 else 1) / 13 for card in range(ACE, 11)}  # and their chances
STICK, HIT = range(2)
_FIRST_CHOICE = 12  # a lower sum cannot go bust, so the player hits without being asked
_DEALER_STICKS = 17


class Hand(NamedTuple):
    total: int = 0
    soft: bool = False  # it has a usable ace, which counts as 11
    natural: bool = False  # 21 from the first two cards

    def drawing(self, card: int) -> "Hand":
        low = self.total - 10 * self.soft + card
        soft = (self.soft or card == ACE) and low + 10 <= 21
        return Hand(low + 10 * soft, soft)


class Deal(NamedTuple):
    hand: Hand
    showing: int  # the dealer's open card

    @property
    def name(self) -> str:
        total, soft, natural = self.hand
        held = "natural" if natural else f"{'soft' if soft else 'hard'} {total}"
        return f"{held}, dealer {'A' if self.showing == ACE else self.showing}"


NATURAL = Hand(21, soft=True, natural=True)
_HANDS = [Hand(total, soft) for soft in (False, True) for total in range(_FIRST_CHOICE, 22)]
DEALS = [Deal(hand, showing) for hand in (*_HANDS, NATURAL) for showing in CARDS]
_ENDINGS = {"won": 1, "drawn": 0, "lost": -1}  # and their rewards
_NAMES = (*(deal.name for deal in DEALS), *_ENDINGS)
_NUMBERS = {name: number for number, name in enumerate(_NAMES)}


@cache
def _drawn_to(hand: Hand, enough: int) -> dict[Hand, float]:
    """The chance of each hand that one can end with, by hitting until the sum is at least `enough`."""
    if hand.total >= enough:
        return {hand: 1.0}
    return _mixed((chance, _drawn_to(hand.drawing(card), enough)) for card, chance in CARDS.items())


@cache
def _dealt(first: int, enough: int) -> dict[Hand, float]:
    """The same from a first card, since a second can make a natural."""
    hands = ((chance, Hand().drawing(first).drawing(card)) for card, chance in CARDS.items())
    return _mixed(
        (chance, _drawn_to(NATURAL if hand.total == 21 else hand, enough)) for chance, hand in hands
    )


def _mixed(parts: Iterator[tuple[float, dict[Hand, float]]]) -> dict[Hand, float]:
    mixed: dict[Hand, float] = defaultdict(float)
    for share, hands in parts:
        for hand, chance in hands.items():
            mixed[hand] += share * chance
    return mixed


def _showdown(player: Hand, dealer: Hand) -> str:
    if dealer.total > 21 or player.total > dealer.total or (player.natural and not dealer.natural):
        return "won"
    return "drawn" if player.total == dealer.total else "lost"


def _outcomes(deal: Deal, action: int) -> dict[str, float]:
    """The chance of each next state, by its name. A natural cannot be hit."""
    chances: dict[str, float] = defaultdict(float)
    if action == STICK:
        for dealer, chance in _dealt(deal.showing, _DEALER_STICKS).items():
            chances[_showdown(deal.hand, dealer)] += chance
    elif not deal.hand.natural:
        for card, chance in CARDS.items():
            hand = deal.hand.drawing(card)
            chances["lost" if hand.total > 21 else Deal(hand, deal.showing).name] += chance
    return chances


@cache
def _mdp() -> MDP:
    rows = (
        (state, action, _NUMBERS[name], chance, _ENDINGS.get(name, 0), name in _ENDINGS)
        for (state, deal), action in product(enumerate(DEALS), (STICK, HIT))
        for name, chance in _outcomes(deal, action).items()
    )
    return mdp_of(rows, len(_NAMES), 2)


class BlackjackLevel(Level, frozen=True, kw_only=True, tag="blackjack"):
    pass


class Blackjack(NumberedWorld):
    """The book's 200 states, and ten more for a natural, which beats a dealer's 21 where another 21 draws."""

    level_type = BlackjackLevel
    actions = ("stick", "hit")

    def __init__(self, level: Level) -> None:
        self.level = level

    @property
    def mdp(self) -> MDP:
        return _mdp()

    @cached_property
    def _deals(self) -> Floats:
        hands = _mixed((chance, _dealt(card, _FIRST_CHOICE)) for card, chance in CARDS.items())
        return np.array([hands[hand] * CARDS[showing] for hand, showing in DEALS])

    @cached_property
    def starts(self) -> Ints:
        return np.flatnonzero(self._deals)

    @cached_property
    def start_chances(self) -> Floats:
        return self._deals[self.starts]

    def state_name(self, state: int) -> str:
        return _NAMES[state]

    @cached_property
    def axes(self) -> tuple[Axis, ...]:
        places = np.full((len(_NAMES), 3), np.nan)
        for state, (hand, showing) in enumerate(DEALS):
            if not hand.natural:
                places[state] = showing, hand.total, hand.soft
        return (
            Axis("dealer showing", places[:, 0], ((ACE, "A"),)),
            Axis("player sum", places[:, 1]),
            Axis("usable ace", places[:, 2], ((0, "no usable ace"), (1, "usable ace"))),
        )
