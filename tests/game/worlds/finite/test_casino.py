"""The gambler and blackjack, against Sutton & Barto's figures and Gymnasium."""

from collections import Counter
from functools import cache

import numpy as np
import pytest
from gymnasium.envs.toy_text import blackjack as gym_blackjack
from pytest import approx

from agents.exact.solution import solve
from game.worlds.catalogue import level_from, world_of

SHOWING = ["A", *range(2, 11)]


@cache
def solved(name, **keys):
    world = world_of(level_from({"world": name, **keys}))
    return world, solve(world.mdp, 1.0)


def best_stakes(capital, **keys):
    q = solved("gambler", **keys)[1].q[capital]
    return (np.flatnonzero(q == q.max()) + 1).tolist()


def test_the_gambler_has_the_values_of_bold_play():
    values = solved("gambler")[1].values
    assert values[[0, 25, 50, 75, 100]] == approx([0, 0.4 * 0.4, 0.4, 0.4 + 0.6 * 0.4, 0])
    assert values[20] == approx(0.4**3 * 1.6 / (1 - 0.4**2 * 0.6**2))  # by 40, 80 and 60 back to 20
    assert all(min(capital, 100 - capital) in best_stakes(capital) for capital in range(1, 100))


def test_its_least_best_stakes_are_figure_4_3():
    """Four tents, with spikes between them at 25, 50 and 75."""
    tents = [min(capital % 25, -capital % 25) or min(capital, 100 - capital) for capital in range(1, 100)]
    assert [best_stakes(capital)[0] for capital in range(1, 100)] == tents


def test_with_a_kind_coin_the_values_are_those_of_the_gamblers_ruin():
    odds = 0.45 / 0.55
    assert solved("gambler", heads=0.55)[1].values[:100] == approx(
        (1 - odds ** np.arange(100)) / (1 - odds**100)
    )
    assert best_stakes(30, heads=0.55) == [1]


@pytest.mark.parametrize(
    ("ace", "least_stuck"),
    [("hard", [17, 13, 13, 12, 12, 12, 17, 17, 17, 17]), ("soft", [19, 18, 18, 18, 18, 18, 18, 18, 19, 19])],
)
def test_the_best_blackjack_policy_is_figure_5_2(ace, least_stuck):
    world, (_, q) = solved("blackjack")
    for showing, least in zip(SHOWING, least_stuck, strict=True):
        states = [world.state_numbers[f"{ace} {total}, dealer {showing}"] for total in range(12, 22)]
        chosen = [world.actions[action] for action in q[states].argmax(axis=1)]
        assert chosen == ["hit"] * (least - 12) + ["stick"] * (22 - least)


class Deck:
    """Deals Gymnasium's blackjack the given cards, and raises StopIteration if it wants more."""

    def __init__(self, *cards):
        self._cards = iter(cards)

    def choice(self, deck):
        return next(self._cards)


GYM = gym_blackjack.BlackjackEnv(sab=True)
CARDS = {card: count / 13 for card, count in Counter(gym_blackjack.deck).items()}


def name_of(player, showing):
    kind = "soft" if gym_blackjack.usable_ace(player) else "hard"
    held = "natural" if gym_blackjack.is_natural(player) else f"{kind} {gym_blackjack.sum_hand(player)}"
    return f"{held}, dealer {SHOWING[showing - 1]}"


def dealt(hands, wants_more):
    """Each hand and its chance, after every way of drawing. Hands that play alike are merged."""
    done = {}
    while hands:
        more = {}
        for chance, hand in hands:
            into, cards = (more, CARDS.items()) if wants_more(hand) else (done, [(None, 1.0)])
            for card, share in cards:
                new = [*hand, card] if card else hand
                alike = into.setdefault((sum(new), 1 in new, len(new) == 2), [0.0, new])
                alike[0] += chance * share
        hands = list(more.values())
    return list(done.values())


def step(player, dealer, action, *cards):
    GYM.player, GYM.dealer, GYM.np_random = list(player), list(dealer), Deck(*cards)
    _, reward, ended, *_ = GYM.step(action)
    return ("drawn", "won", "lost")[int(reward)] if ended else name_of(GYM.player, dealer[0]), reward


def dealer_draws(hand):
    try:
        return len(hand) < 2 or not step([10, 10], hand, 0)
    except StopIteration:
        return True


def test_blackjack_has_the_deal_the_chances_and_the_rewards_of_gymnasiums_with_sab():
    world, (values, _) = solved("blackjack")
    first_hands = dealt([(1.0, [])], lambda hand: len(hand) < 2 or gym_blackjack.sum_hand(hand) < 12)
    starts, players = Counter(), {}
    for showing, share in CARDS.items():
        for chance, player in first_hands:
            starts[name_of(player, showing)] += chance * share
    assert dict(zip(map(world.state_name, world.starts), world.start_chances, strict=True)) == approx(starts)

    for _, player in [*first_hands, (0, [10, 5, 6]), (0, [1, 5, 5])]:
        players[name_of(player, 1)] = player
    assert len(players) == 21
    for showing in CARDS:
        dealers = dealt([(1.0, [showing])], dealer_draws)
        for player in players.values():
            state, expected = world.state_numbers[name_of(player, showing)], (Counter(), Counter())
            for chance, dealer in dealers:
                expected[0][step(player, dealer, 0)] += chance
            for card, chance in CARDS.items():
                expected[1][step(player, [showing, 5], 1, card)] += chance
            assert world.feasible_actions(state) == ([0] if gym_blackjack.is_natural(player) else [0, 1])
            for action in world.feasible_actions(state):
                ours = world.mdp.outcomes(state, action)
                assert {(world.state_name(s), r): p for p, s, r, _ in ours} == approx(expected[action])
    assert values[world.starts] @ world.start_chances == approx(-0.0431, abs=5e-5)
