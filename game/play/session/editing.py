"""A level and the agents on it, with every change undoable."""

from agents.agent import Method
from agents.catalogue import method_named
from agents.learner import check_settings
from agents.support.declare import changed
from game.play.session.undo import Moment, Undo
from game.play.training.fit import kind_of
from game.play.training.run import Run
from game.worlds.catalogue import world_of
from game.worlds.level import Level
from game.worlds.policies import carried_over, with_policy


class Editing:
    """`runs[0]` is the user's agent. A second is the one named by the level's `view.beside`."""

    def __init__(self, run: Run) -> None:
        self.runs = _with_partner(run)
        self.undo = Undo()

    @property
    def run(self) -> Run:
        return self.runs[0]

    @property
    def level(self) -> Level:
        return self.run.level

    def edit(self, level: Level, label: str = "edit", stroke: object = None) -> None:
        """Change the level or its settings, keeping what was learned. One `stroke` is one undo."""
        if level == self.level:
            return
        check_settings(self.run.method, level.agent)
        if self.run.method.predicts and not level.same_world(self.level):
            level = with_policy(level, carried_over(self.run.world, world_of(level, self.run.world)))
        other_view = level.view.beside != self.level.view.beside
        # As when a maze is resized, or a state loses an action. Undo then has the agents as they were.
        if kind_of(level) != kind_of(self.level) or not self.run.world.has_actions_of(level):
            runs = list(map(Run.resized, self.runs, _levels_for(self.runs, level)))
            self._replace(_with_partner(runs[0]) if other_view else runs, label, stroke=stroke)
        elif other_view and _has_partner(level):
            # A fair comparison starts both agents afresh.
            self.adopt(Run(level, self.run.seed, self.run.method), label)
        elif other_view and len(self.runs) > 1:
            self._replace([self.run], label, level)
        else:
            self.undo.note(Moment(label, self.level, self.runs), stroke)
            self._apply(self.runs, level)

    def restart(
        self, label: str, level: Level | None = None, seed: int | None = None, method: Method | None = None
    ) -> None:
        """Start a new agent, like the present one except as given."""
        level, method = level or self.level, method or self.run.method
        if not method.by_student:
            level = level.replace(agent=changed(level.agent, name=method.name))
        self.adopt(Run(level, self.run.seed if seed is None else seed, method), label)

    def give_policy(self, policy: str) -> None:
        """Start an agent that evaluates this one, as a level holds it. With "", it improves its own."""
        level = with_policy(self.level, policy)
        self.restart("changing the policy", level, method=method_named(level.agent.name))

    def adopt(self, run: Run, label: str) -> None:
        self._replace(_with_partner(run), label)

    def carry_on(self, runs: list[Run]) -> None:
        """Put agents that were kept in place of the present ones, which are not worth an undo."""
        names = [[run.method.name for run in each[1:]] for each in (runs, self.runs)]
        runs = runs if names[0] == names[1] else [runs[0], *self.runs[1:]]
        self.undo.substitute(self.runs, runs)
        self._apply(runs, self.level)

    def travel(self, back: bool) -> str | None:
        """Undo or redo. Returns the change's label, or None if there is none."""
        moment = self.undo.travel(Moment("", self.level, self.runs), back)
        if moment:
            self._apply(moment.runs, moment.level)
        return moment.label if moment else None

    def _replace(
        self, runs: list[Run], label: str, level: Level | None = None, stroke: object = None
    ) -> None:
        self.undo.note(Moment(label, self.level, self.runs), stroke)
        self._apply(runs, level or runs[0].level)

    def _apply(self, runs: list[Run], level: Level) -> None:
        self.runs = runs
        for run, wanted in zip(runs, _levels_for(runs, level), strict=True):
            if run.level != wanted:
                run.edit(wanted)


def _levels_for(runs: list[Run], level: Level) -> list[Level]:
    return [level, *(_partner_level(level, run.method.name) for run in runs[1:])]


def _partner_level(level: Level, name: str) -> Level:
    return level.replace(agent=changed(level.agent, name=name))


def _has_partner(level: Level) -> bool:
    return level.view.beside not in ("", "exact")


def _with_partner(run: Run) -> list[Run]:
    name = run.level.view.beside
    if not _has_partner(run.level):
        return [run]
    return [run, Run(_partner_level(run.level, name), run.seed, method_named(name))]
