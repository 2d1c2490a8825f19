"""How cars arrive, queue and leave, step by step, for every state, action and arrival at once."""

from typing import NamedTuple

import numpy as np

from agents.support.arrays import Bools, Floats, Ints

ROADS = ("main", "side")  # an action asks for green on one of these
MAIN, SIDE = range(2)
LONGEST_QUEUE = 10  # a car that finds this many waiting is turned away
STEP_SECONDS = 3  # that one car takes to cross, and that the lights spend on amber
SIZES = (LONGEST_QUEUE + 1, LONGEST_QUEUE + 1, len(ROADS))  # a state is the two queues, and who has green
ARRIVALS = np.array([(0, 0), (1, 0), (0, 1), (1, 1)])  # an action's outcomes: the new cars on each road


class Flow(NamedTuple):
    """The cars of one step. The last axis is the road, and the others are those of the arguments."""

    waiting: Ints  # at its end
    through: Ints
    turned_away: Ints


def flow(queues: Ints, arrivals: Ints, green: Bools) -> Flow:
    """A car that arrives at an empty road on green drives straight through."""
    cars = queues + arrivals
    through = np.minimum(cars, green)
    waiting = np.minimum(cars - through, LONGEST_QUEUE)
    return Flow(waiting, through, cars - through - waiting)


def green_during(had: Ints | int, asked: Ints | int) -> Bools:
    """For each road. The step in which the lights switch is amber, and nobody crosses."""
    roads = np.arange(len(ROADS))
    return (np.expand_dims(had, -1) == roads) & (np.expand_dims(asked, -1) == roads)


def parts_of(state: int) -> tuple[int, ...]:
    """The main road's queue, the side street's, and the road that has green."""
    return tuple(map(int, np.unravel_index(state, SIZES)))


def road_along(horizontal: int, vertical: int) -> int | None:
    """The main road runs across the screen, and the side street up it."""
    return MAIN if horizontal else SIDE if vertical else None


def arrival_chances(rates: tuple[float, float]) -> Floats:
    return np.where(ARRIVALS, rates, 1 - np.array(rates)).prod(axis=1)


def _every_step() -> tuple[Flow, Bools, Ints]:
    main, side, had, asked, outcome = (
        axis.reshape(-1, len(ROADS), len(ARRIVALS))
        for axis in np.indices((*SIZES, len(ROADS), len(ARRIVALS)))
    )
    cars = flow(np.stack([main, side], axis=-1), ARRIVALS[outcome], green_during(had, asked))
    return (
        cars,
        had != asked,
        np.ravel_multi_index((cars.waiting[..., MAIN], cars.waiting[..., SIDE], asked), SIZES),
    )


FLOWS, SWITCHED, NEXT_STATE = _every_step()  # each by (state, action, outcome)
