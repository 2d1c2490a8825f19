"""What the overlays say of each state and action of one pane."""

from typing import NamedTuple

import numpy as np

from agents.support.arrays import Bools, Ints
from game.play.snapshot import Pane, Snapshot
from game.ui.colour_maps import VALUES
from game.ui.numbers import count
from game.ui.theme import Colour, Theme
from game.ui.views.fill import fill_for, per_action
from game.worlds.problem import Problem


class Look(NamedTuple):
    ground: Colour
    ink: Colour
    text: str


class Reading:
    def __init__(
        self, problem: Problem, snapshot: Snapshot, pane: Pane, theme: Theme, by_action: bool = True
    ) -> None:
        self.problem, self.snapshot, self.estimates, self.theme = problem, snapshot, pane.estimates, theme
        self.fill = fill_for(snapshot, pane.estimates, problem.standing, by_action)
        self.shows_policy = "policy" in snapshot.overlays and not snapshot.level.agent.policy

    def states(self, states: Ints) -> list[Look]:
        theme, fill = self.theme, self.fill
        blank = Look(theme.floor, theme.text, "")
        if fill is None:
            return [blank] * len(states)
        numbers, shown, learned = fill.appraise(states)
        colours, looks = fill.scale.colours, []
        columns = (
            fill.scale.shades(numbers).tolist(),
            fill.texts(numbers),
            shown & self.problem.standing[states],
        )
        for shade, text, known, sure in zip(*columns, learned, strict=True):
            if not known:
                looks.append(blank)
            elif sure and not (fill.name == "q" and fill.estimates.stochastic):
                looks.append(Look(colours.colours[shade], colours.ink(shade), text))
            else:
                looks.append(Look(colours.faint(theme.floor)[shade], theme.text, text))
        return [look._replace(text="") for look in looks] if self.snapshot.plain else looks

    def actions(self, state: int, actions: list[int]) -> list[Look]:
        theme, fill = self.theme, self.fill
        if (
            fill is None
            or self.snapshot.plain
            or (self.snapshot.level.agent.policy and fill.name != "visits")
        ):
            return [Look(theme.raised, theme.text, "")] * len(actions)
        estimates = fill.estimates
        numbers, learned = per_action(estimates, state)[actions], estimates.learned(state)[actions]
        if fill.name == "visits":
            texts = [count(tries, 1000) for tries in estimates.tries(state)[actions].tolist()]
        elif estimates.stochastic:
            texts = [f"{share:.0%}" for share in numbers.tolist()]
        elif fill.name == "error" and fill.exact is not None:
            best = fill.exact[state, actions]
            texts = fill.texts(
                np.abs(np.subtract(numbers, best, out=np.zeros_like(best), where=numbers != best))
            )
        else:
            texts = fill.texts(numbers)
        return [
            Look(VALUES.colours[shade], VALUES.ink(shade), text)
            if fill.name == "q" and sure
            else Look(theme.raised, theme.text if sure else theme.muted, text)
            for shade, text, sure in zip(fill.scale.shades(numbers).tolist(), texts, learned, strict=True)
        ]

    def greedy(self, states: Ints) -> Bools:
        """Every tie. A state that was never visited has none."""
        feasible, estimates = self.problem.mdp.layout.size[states] > 0, self.estimates
        if estimates is None or not self.shows_policy:
            return np.zeros_like(feasible)
        return estimates.greedy(states) & feasible & estimates.known(states)[:, None]

    @property
    def action_number(self) -> str:
        """What the number beside an action is, if it has one."""
        if self.fill is None or self.snapshot.plain or self.snapshot.level.agent.policy:
            return ""
        if self.fill.estimates.stochastic and self.fill.name != "visits":
            return "π"
        return {"visits": "visits", "error": "|Q−Q*|"}.get(self.fill.name, "Q")
