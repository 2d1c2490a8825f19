"""Everything about learning that a user can set. `None` leaves the choice to the level's size and world."""

from typing import Annotated, Literal

from agents.declare import Declaration, about, number

LARGEST_REWARD = 10**9


class Settings(Declaration, frozen=True, kw_only=True, omit_defaults=True):
    name: str = "q-learning"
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
    adapt: Annotated[bool, about("after an edit, explore again and drop memories that it made false")] = True
    replay: Annotated[
        int,
        number(
            "Replay", "remembered transitions to learn from again each step; 0 is off", 0, 1024, 1, (0, 64)
        ),
    ] = 0
    replay_only: Annotated[bool, about("learn from the replayed minibatches alone")] = False
    replay_size: (
        Annotated[int, number("Replay buffer", "transitions that the replay buffer holds", 1, 10**6, 100)]
        | None
    ) = None
    planning_steps: Annotated[
        int, number("Planning steps", "simulated updates after each real step", 0, 1024, 1, (0, 100))
    ] = 10
    bonus: Annotated[
        float, number("Exploration bonus κ", "planning adds κ·√(steps since tried)", 0, 1, 0.0001, (0, 0.005))
    ] = 0.0
    trace_decay: Annotated[float, number("Trace decay λ", "how far back an error is passed", 0, 1, 0.05)] = (
        0.8
    )
    horizon: Annotated[int, number("Horizon", "steps that each simulated path looks ahead", 1, 32, 1)] = 4
    actor_rate: (
        Annotated[
            float, number("Actor's rate β", "step size of an actor's preferences", 0, 10**12, 0.01, (0, 2))
        ]
        | None
    ) = None
