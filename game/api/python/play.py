"""`play`: the window."""

import gc
import sys

from agents.support.errors import InputError
from agents.support.jit import compiling_in_background
from game.api.python.arguments import File, Value, Whole
from game.api.python.calls import public
from game.api.python.levels import Level, level_in
from game.api.python.methods import AgentKind
from game.api.python.policies import Policy
from game.api.python.train import TrainedAgent, starting_run
from game.api.window import run_until_quit
from game.files.levels import built_in_names
from game.files.storage import blaming
from game.play.puzzles.soundness import check_puzzle
from game.play.student.watchdog import keeping_patience


@public
def play(
    level: Level | TrainedAgent | File | None = None,
    agent: AgentKind | TrainedAgent | None = None,
    *,
    seed: Whole | None = None,
    policy: Policy = None,
    **settings: Value,
) -> None:
    """Open the game, at Home or on a level, until its window is closed. The rest is as for `train`."""
    if isinstance(level, TrainedAgent):
        if agent is not None:
            raise InputError("level is a trained agent, so give no other agent")
        agent, level = level, None
    has_settings = bool(settings) or any(each is not None for each in (agent, seed, policy))
    if level is None and has_settings:
        level = agent.level if isinstance(agent, TrainedAgent) else built_in_names()[0]
    found, run = None if level is None else level_in(level), None
    if found and found._opened.level.puzzle and not has_settings:
        with blaming(found.name):
            check_puzzle(found._opened.level)
    elif found:
        found, run = starting_run(found, agent, None, seed, policy, settings, play)

    from game.ui.app import App  # pygame loads only for those who draw

    # The game tunes the whole process for its frames, and this one has a life afterwards.
    interval, frozen = sys.getswitchinterval(), gc.get_freeze_count()
    with keeping_patience(), compiling_in_background():
        app = App()
        try:
            if found and run:
                # The agent kept from last time must not replace a seeded run, or a class that has changed.
                afresh = seed is not None or bool(run.steps) or isinstance(agent, type)
                document = app.go.level(found._opened, run, afresh=afresh)
                document.live.pacer.paused = bool(run.steps)  # as a saved agent opens
            elif found:
                app.go.puzzle(found._opened)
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
