"""A policy from a file: a saved agent's, a maze drawn in arrows, or a CSV."""

from pathlib import Path

from game.files.decoding import decoded
from game.files.saved_agents import is_agent, load_agent
from game.files.storage import blaming, read_bytes
from game.play.evaluation.measures import greedy_policy
from game.play.training.fit import check_same_states
from game.worlds.catalogue import world_of
from game.worlds.level import Level
from game.worlds.policies import policy_from, remembered_text
from game.worlds.world import World

_LARGEST_FILE = 128 * 2**20


def read_policy(path: Path, level: Level) -> str:
    """As the text that a level holds, checked against this one."""
    world = world_of(level)
    text = _of_agent(path, world) if is_agent(path) else None
    with blaming(path):
        if text is None:
            text = decoded(read_bytes(path, _LARGEST_FILE)).removeprefix("\ufeff")
        policy_from(text, world)
    return text


def _of_agent(path: Path, world: World) -> str:
    """The policy that it was evaluating, or else its greedy one, with ties shared evenly."""
    run = load_agent(path)
    check_same_states(f"{path}:", run.world, world)
    if run.method.predicts or not run.world.problem:
        return run.level.agent.policy
    return remembered_text(greedy_policy(run.estimates()), run.world)
