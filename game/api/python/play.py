"""`play`: the window."""

import gc
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from agents.support.errors import InputError
from agents.support.jit import compiling_in_background
from game.api.python.arguments import File, Value, Whole, text
from game.api.python.calls import public
from game.api.python.levels import Level, level_in
from game.api.python.methods import AgentKind
from game.api.python.policies import Policy
from game.api.python.train import TrainedAgent, load_agent, starting_run
from game.api.window import Show, are_slides, run_until_quit, showing_demo, showing_puzzle, showing_slides
from game.files.demos.collection import is_demo
from game.files.levels import built_in_names
from game.files.saved_agents import is_agent
from game.play.student.watchdog import keeping_patience

if TYPE_CHECKING:
    from game.ui.app import App


@public
def play(
    level: Level | TrainedAgent | File | None = None,
    agent: AgentKind | TrainedAgent | None = None,
    *,
    seed: Whole | None = None,
    policy: Policy = None,
    **settings: Value,
) -> None:
    """Open the game until its window is closed: at Home, or on a level, a slide, a folder of them or a demo.

    The rest is as for `train`.
    """
    show = _showing(level, agent, seed, policy, settings)

    from game.ui.app import App  # pygame loads only for those who draw

    # The game tunes the whole process for its frames, and this one has a life afterwards.
    interval, frozen = sys.getswitchinterval(), gc.get_freeze_count()
    with keeping_patience(), compiling_in_background():
        app = App()
        try:
            show(app)
            run_until_quit(app)
        finally:
            app.go.warmer.begin(None)
            problems = app.shut_down()
            app.window.close()
            sys.setswitchinterval(interval)
            if not frozen:
                gc.unfreeze()
    if problems:
        raise problems[0]


def _showing(
    level: object, agent: object, seed: object, policy: Policy, settings: Mapping[str, Value]
) -> Show:
    has_settings = bool(settings) or any(each is not None for each in (agent, seed, policy))
    if isinstance(level, str | os.PathLike):
        path = Path(name := text("level", level))
        if showing := showing_slides if are_slides(name) else showing_demo if is_demo(path) else None:
            if has_settings:
                raise InputError(f"{name}: opens as it was saved, and takes no settings")
            return showing(path)
        level = load_agent(path) if is_agent(path) else level
    if isinstance(level, TrainedAgent):
        if agent is not None:
            raise InputError("level is a trained agent, so give no other agent")
        agent, level = level, None
    if level is None and not (has_settings or agent):
        return lambda app: None
    if level is None:
        level = agent.level if isinstance(agent, TrainedAgent) else built_in_names()[0]
    found = level_in(level)
    if found._opened.level.puzzle and not (has_settings or agent):
        return showing_puzzle(found._opened, found.name)
    found, run = starting_run(found, agent, None, seed, policy, settings, play)

    def watch(app: "App") -> None:
        # The agent kept from last time must not replace a seeded run, or a class that has changed.
        afresh = seed is not None or bool(run.steps) or isinstance(agent, type)
        document = app.go.level(found._opened, run, afresh=afresh)
        document.live.pacer.paused = bool(run.steps)  # as a saved agent opens

    return watch
