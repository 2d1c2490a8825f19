"""The lists and questions that Watch opens."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from agents.agent import Method
from agents.catalogue import METHODS, PREDICTORS
from agents.support.declare import Knob
from agents.support.random_streams import MAX_SEED
from game.files.policies import read_policy
from game.files.storage import folder
from game.play.evaluation.measures import greedy_policy
from game.play.planning.player import OWN
from game.play.planning.sweeps import PLANS
from game.play.training.fit import why_unfit
from game.ui.dialogs.basic import Choose, Option
from game.ui.dialogs.browser import Browser
from game.ui.keys import Key
from game.ui.library.teacher import choose_demo, teach_shown
from game.ui.screens.level_screen import LevelScreen
from game.worlds.policies import RANDOM, policy_text

_SEED = Knob("seed", "Seed", "starts a new agent; one seed always gives the same run", 0, MAX_SEED, 1, (0, 9))


class WatchMenus:
    def __init__(self, screen: LevelScreen, save_slide: Callable[[], object]) -> None:
        self._save_slide = save_slide
        self._screen, self._shell, self._document, self._live = (
            screen,
            screen.shell,
            screen.document,
            screen.live,
        )

    def _declined(self, method: Method) -> str:
        return f"Not here: {reason}" if (reason := why_unfit(method, self._live.run.world)) else ""

    def _methods(self) -> list[Method]:
        if self._live.run.method.predicts:
            return list(PREDICTORS.values())
        return [*METHODS.values(), *([self._document.own_method] if self._document.own_method else [])]

    def agent(self) -> None:
        options = []
        for method in self._methods():
            reason, current = self._declined(method), method.name == self._live.run.method.name
            options.append(
                Option(
                    method.title,
                    None if reason else partial(self._use, method),
                    reason or method.about,
                    current,
                )
            )
        if self._live.run.method.predicts:
            options.append(
                Option("Change the policy…", self.policy, "Evaluate another, or learn the best one.")
            )
        elif self._live.solvable:
            options.append(
                Option("Evaluate a policy…", self.policy, "Learn what a fixed way of acting is worth.")
            )
        self._shell.open(Choose(self._shell, "Agent", options))

    def policy(self) -> None:
        shell, run, given = self._shell, self._live.run, self._live.level.agent.policy
        options = [
            Option("None", partial(self._give, ""), "The agent improves a policy of its own.", not given),
            Option(
                "Random",
                partial(self._give, RANDOM),
                "Every action is as likely as any other.",
                given == RANDOM,
            ),
        ]
        if (problem := run.world.problem) and not given:
            greedy = partial(
                shell.errand, lambda: policy_text(greedy_policy(run.estimates()), problem), self._give
            )
            options.append(Option("This agent's", greedy, "Its greedy policy, as it stands now."))
        browse = partial(shell.open, Browser(shell, folder("agents"), self._read_policy, "Open a policy"))
        about = "A saved agent, a maze drawn in ^>v<, or a CSV of state and action."
        options.append(Option("From a file…", browse, about, given not in ("", RANDOM)))
        shell.open(Choose(shell, "Policy to evaluate", options))

    def _read_policy(self, path: Path) -> None:
        self._shell.errand(partial(read_policy, path, self._live.level), self._give)

    def _give(self, policy: str) -> None:
        if policy != self._live.level.agent.policy:
            self._live.give_policy(policy)
            self._say_afresh()

    def _say_afresh(self) -> None:
        title = self._live.run.method.title
        self._shell.say(f"{title} starts afresh. {Key.UNDO.cap} brings back the last agent.", here=True)

    def turn_agent(self, step: int) -> None:
        usable = [method for method in self._methods() if not self._declined(method)]
        place = [method.name for method in usable].index(self._live.run.method.name)
        self._use(usable[(place + step) % len(usable)])

    def _use(self, method: Method) -> None:
        if method.name != self._live.run.method.name:
            self._live.restart("changing the agent", method=method)
            self._say_afresh()

    def beside(self) -> None:
        choices = [("", "Nothing", "")]
        predicting = self._live.run.method.predicts
        if predicting:
            choices.append(("exact", "The exact values", "Of this policy, on the same colour scale."))
        elif self._live.solvable:
            choices.append(("exact", "The exact optimum", "Q* from the solver, on the same colour scale."))
        for method in (PREDICTORS if predicting else METHODS).values():
            if not self._declined(method):
                choices.append((method.name, method.title, ""))
        now, note = self._live.level.view.beside, "With a second agent, both start afresh, on the same seed."
        options = [
            Option(label, partial(self._show_beside, name), detail, name == now)
            for name, label, detail in choices
        ]
        self._shell.open(Choose(self._shell, "Show beside the agent", options, note))

    def _show_beside(self, name: str) -> None:
        level = self._live.level
        self._live.edit(level.replace(view=replace(level.view, beside=name)), "split view")

    def plan(self) -> None:
        live = self._live
        now = live.planning and live.planning.choice
        options = [Option("The learning agent", self._learn, current=now is None)]
        if live.own_planner:
            options.append(Option(live.own_planner.title, partial(live.plan, OWN), current=now == OWN))
        options += [
            Option(title, partial(live.plan, plan), current=plan == now) for plan, title in PLANS.items()
        ]
        self._shell.open(Choose(self._shell, "Show sweep by sweep", options))

    def _learn(self) -> None:
        if self._live.planning:
            self._live.plan(None)
            self._live.pacer.paused = False  # it was the planner that was paused

    def seed(self) -> None:
        live = self._live
        self._screen.ask_number(
            _SEED, live.run.seed, "", lambda seed: live.restart("changing the seed", seed=int(seed))
        )

    def teach(self) -> None:
        if self._live.shown:
            teach_shown(self._shell, self._live)
        else:
            self.teach_from_demo()

    def teach_from_demo(self) -> None:
        choose_demo(self._shell, self._live, self._screen.filing.demos)

    def files(self) -> None:
        filing, document = self._screen.filing, self._document
        options = [
            Option(
                "Save the agent", partial(filing.save_agent, document), "What it has learned, with its level."
            ),
            Option(
                "Save the level",
                partial(filing.save_level, document),
                "The world and the settings, as one of your levels.",
            ),
            Option(
                "Export…",
                self._screen.export,
                "The board, the chart or the values, for a slide or a spreadsheet.",
                note=Key.EXPORT.cap,
            ),
            Option("Save as a slide", self._save_slide, "The screen just as it is now.", note=Key.SLIDE.cap),
            Option("Load an agent", filing.choose_agent, "Opens it on its own level."),
            Option(
                "Learn from a demo",
                self.teach_from_demo,
                f"Also {Key.TEACH.cap}, which teaches it your own moves too.",
            ),
        ]
        if document.unsaved:
            options[:2] = options[1], options[0]
        self._shell.open(Choose(self._shell, "Save or load", options))
