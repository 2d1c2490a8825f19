"""An imported MDP travels whole inside saved agents and demos."""

import numpy as np

from agents.support.declare import changed
from game.files.demos.level_records import LevelWriter, edited
from game.files.demos.records import EDIT, LEVEL, inflated
from game.files.demos.schema import Edit
from game.files.kept_agents import key_of
from game.files.levels import open_level
from game.files.saved_agents import load_agent, save_agent
from game.play.training.run import Run
from game.worlds.catalogue import level_from

LAKE = "gym:FrozenLake-v1"


def test_a_saved_agent_needs_no_environment(tmp_path, monkeypatch):
    run = Run(open_level(LAKE).level)
    run.advance(2000)
    save_agent(tmp_path / "lake.agent", run.checkpoint())
    monkeypatch.delattr("gymnasium.make")
    loaded = load_agent(tmp_path / "lake.agent")
    assert loaded.level == run.level and key_of(loaded.level) == key_of(run.level)
    assert np.array_equal(loaded.estimates().q, run.estimates().q)


def test_a_demo_stores_the_transitions_once_however_the_settings_change():
    level, records = open_level(LAKE).level, []
    later = level.replace(agent=changed(level.agent, gamma=0.5))
    writer = LevelWriter(lambda *record: records.append(record) or len(records))
    assert (writer.write(level), writer.write(later)) == (1, 2)
    (first, whole), (second, edit) = records
    assert (first, second) == (LEVEL, EDIT) and "transitions" not in inflated(edit, Edit).level
    assert edited(level_from(inflated(whole, dict)), inflated(edit, Edit)) == later
