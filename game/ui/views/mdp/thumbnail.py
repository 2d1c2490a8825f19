"""A few of an MDP's states and the links between them."""

from itertools import combinations

import numpy as np
from pygame import FRect

from game.ui.canvas import Canvas
from game.ui.colour_maps import VALUES
from game.ui.views.mdp.board import draw_curve, xy
from game.ui.views.mdp.geometry import bezier
from game.ui.views.mdp.placing import places_of
from game.worlds.catalogue import outline_of, world_of
from game.worlds.level import Level

_STATES, _LINKS = 9, 14
_QUICK_TO_BUILD = 5000  # states


def _links(level: Level) -> list[tuple[int, int]]:
    """Near the start, with states numbered as they are met. A huge MDP is shown as a ring."""
    if outline_of(level).rows > _QUICK_TO_BUILD or not (problem := world_of(level).problem):
        return [(state, (state + 1) % _STATES) for state in range(_STATES)]
    met, links = [int(problem.starts[len(problem.starts) // 2])], []
    for state in met:
        for action in problem.feasible_actions(state)[:6]:
            for landing in list(dict.fromkeys(outcome[1] for outcome in problem.mdp.outcomes(state, action)))[
                :3
            ]:
                if landing not in met and len(met) < _STATES:
                    met.append(landing)
                if landing in met:
                    links.append((met.index(state), met.index(landing)))
    return links


def draw_thumbnail(canvas: Canvas, rect: FRect, level: Level) -> None:
    links = _links(level)
    count, radius = max(map(max, links)) + 1, min(rect.h / 9, rect.w / 22)
    shares = places_of(count, tuple(link for link in links if link[0] != link[1]), 0, True)
    places = [complex(rect.x + share.real * rect.w, rect.y + share.imag * rect.h) for share in shares]
    radius = min([radius, *(max(0.3 * abs(one - other), 2) for one, other in combinations(places, 2))])
    for index, (first, second) in enumerate(links[:_LINKS]):
        start, end, rank = places[first], places[second], links[:index].count((first, second))
        if first == second:
            out = -4j * radius * np.exp(2.4j * rank)
            curve = bezier(start, start + out * (1 - 0.6j), start + out * (1 + 0.6j), start, 25)
        else:
            bow = 1j * (end - start) * 0.1 * (rank // 2 + 1) * (-1) ** rank
            curve = bezier(start, (2 * start + end) / 3 + bow, (start + 2 * end) / 3 + bow, end, 25)
        if len(curve := curve[abs(curve - end) > radius]) > 1:
            draw_curve(canvas, curve, canvas.theme.muted, 1.2, radius * 0.6)
    for index, place in enumerate(places):
        canvas.disc(xy(place), radius, VALUES.colours[40 + 87 * index // max(count - 1, 1)])
