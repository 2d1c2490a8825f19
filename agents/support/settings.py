"""The settings of every method. `None` leaves the choice to the level's size and world.

A method declares any settings of its own in its file, and the catalogue adds them to these.
"""

from typing import Annotated, Literal

from agents.support.declare import Declaration, about, number

LARGEST_REWARD = 10**9


class CommonSettings(Declaration, frozen=True, kw_only=True, omit_defaults=True):
    name: str = "q-learning"
    policy: str = ""  # one to evaluate and not improve: "random", a maze drawn in arrows, or a CSV's text
    gamma: (
        Annotated[float, number("Discount γ", "how much the next step's value counts", 0, 1, 0.01)] | None
    ) = None
    alpha: (
        Annotated[
            float, number("Learning rate α", "learning rate; constant unless it has a decay", 0, 1, 0.01)
        ]
        | None
    ) = None
    alpha_decay: Annotated[float, number("α decay", "factor on α after each episode", 0, 1, 0.001)] | None = (
        None
    )
    epsilon: (
        Annotated[
            float,
            number("Exploration ε", "share of random moves; constant unless it has a decay", 0, 1, 0.01),
        ]
        | None
    ) = None
    epsilon_decay: (
        Annotated[float, number("ε decay", "factor on ε after each episode", 0, 1, 0.001)] | None
    ) = None
    initial_q: (
        Annotated[
            float,
            number(
                "Initial Q",
                "where Q starts: a number, or random",
                -LARGEST_REWARD,
                LARGEST_REWARD,
                0.1,
                (-5, 5),
            ),
        ]
        | Literal["random"]
        | None
    ) = None
    random_starts: (
        Annotated[
            float, number("Random starts", "share of training episodes that start anywhere", 0, 1, 0.05)
        ]
        | None
    ) = None
    episode_limit: (
        Annotated[
            int, number("Episode limit", "steps after which an episode is cut off", 1, 10**8, 10, (10, 2000))
        ]
        | None
    ) = None
    adapt: Annotated[
        bool,
        about(
            "after an edit, explore again and drop memories that it made false", "Explore again after an edit"
        ),
    ] = True
