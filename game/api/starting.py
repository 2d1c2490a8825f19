"""The run that training and the game start from."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from agents.agent import Method
from agents.support.errors import InputError
from game.api.settings import Notice, warn_of_unused, with_method, with_settings
from game.files.demos.reader import Demo
from game.play.demos.transitions import lesson_for
from game.play.training.fit import check_same_states, kind_of
from game.play.training.from_demo import teach
from game.play.training.run import Run
from game.worlds.catalogue import world_of
from game.worlds.level import Level


def fresh_run(
    level: Level, agent: str | Method | None, seed: int | None, given: dict[str, Any], notice: Notice
) -> Run:
    """The level has the `given` settings already."""
    level, method = with_method(level, agent, notice)
    run = Run(level, seed or 0, method)
    warn_of_unused(given, [run.method], notice)
    return run


def taken_over(run: Run, source: str, agent: str | Method | None, notice: Notice) -> Run:
    """A student's code can go on with a saved table. `source` opens a message, as in "FILE:"."""
    if not agent or (method := with_method(run.level, agent, notice)[1]) is run.method:
        return run
    if not method.by_student or run.method.stochastic:
        name = agent if isinstance(agent, str) else agent.name
        raise InputError(f"{source} holds a {run.method.name} agent, not {name}")
    return Run.resume(run.checkpoint(), method=method)


def carried_on(
    run: Run,
    source: str,
    level: Level,
    name: str | None,
    given: dict[str, Any],
    with_policy: Callable[[Level], Level],
    notice: Notice,
) -> Run:
    """A saved agent moves to this level's world, and keeps its own settings except for those given."""
    level = with_policy(with_settings(level.replace(agent=run.level.agent), given))
    if bool(level.agent.policy) != run.method.predicts:
        holds = "only the values of a given policy" if run.method.predicts else f"a {run.method.name} agent"
        remedy = "" if run.method.predicts else "; to evaluate its policy, give it as --policy and not --load"
        raise InputError(f"{source} holds {holds}, so it cannot carry on with that --policy{remedy}")
    changed = not level.same_world(run.level)
    if kind_of(level) != kind_of(run.level):
        check_same_states(source, run.world, world := world_of(level), name or "this")
        if not world.rows_kept_from(run.world):
            raise InputError(f"{source} was trained on {kind_of(run.level)}, which is another world")
        run = run.resized(level)
    if changed:
        notice(f"{source} was trained on another version of this world; it keeps what it learned")
    if "initial_q" in given:
        notice("--initial-q has no effect here: a saved agent has its values already")
    rebuilt = any(
        getattr(level.agent, each) != getattr(run.level.agent, each) for each in run.method.fixed_settings
    )
    run.edit(level)
    if rebuilt:
        run = Run.resume(run.checkpoint(), method=run.method)
    warn_of_unused(given, [run.method], notice)
    return run


def study(run: Run, demo: Path, name: str, notice: Notice) -> None:
    moves = lesson_for(run.level, Demo(demo).moments())
    if not (taught := teach(run, moves)).moves:
        raise InputError(f"{name}: holds no move that could happen in this level")
    notice(f"Learned from {taught.moves:,} of the demo's {len(moves):,} moves. {taught.sentence}")


def to_budget(run: Run, steps: int | None, episodes: int | None) -> tuple[int | None, int | None]:
    """With neither count given, the steps that suit the level."""
    return run.tuning.budget if steps is None and episodes is None else steps, episodes
