import zlib
from pathlib import Path

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.support.errors import InputError
from game.files.levels import built_in
from game.files.packing import pack
from game.files.saved_agents import SIGNATURE, load_agent, save_agent
from game.play.evaluation.measures import greedy_return
from game.play.training.run import Run

FIXTURES = Path(__file__).parents[2] / "fixtures"


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    run = Run(built_in("noisy-maze").level)
    run.advance(500)
    path = tmp_path_factory.mktemp("agents") / "noisy.agent"
    save_agent(path, run.checkpoint())
    return path


def signed(body):
    return SIGNATURE + zlib.crc32(body).to_bytes(4) + body


def rewritten(path, change):
    data = msgspec.msgpack.decode(path.read_bytes()[len(SIGNATURE) + 4 :])
    change(data)
    other = path.with_name("changed.agent")
    other.write_bytes(signed(msgspec.msgpack.encode(data)))
    return other


@pytest.mark.parametrize(("name", "least"), [("cliff-1", -13), ("cliff-dyna-q-1", -13), ("cart-pole-1", 475)])
def test_agents_of_format_1_still_play_well(name, least):
    run = load_agent(FIXTURES / f"{name}.agent")
    assert greedy_return(run.world, run.estimates(), run.gamma, 0, episodes=20) >= least - 1e-9


@given(st.data())
def test_a_cut_or_changed_file_is_refused(saved, data):
    whole = saved.read_bytes()
    place = data.draw(st.integers(0, len(whole) - 1))
    rest = data.draw(st.sampled_from([b"", bytes([whole[place] ^ 1]) + whole[place + 1 :]]))
    (path := saved.with_name("cut.agent")).write_bytes(whole[:place] + rest)
    with pytest.raises(InputError, match=r"cut\.agent: is (damaged|not a saved)"):
        load_agent(path)


@given(st.data())
def test_damage_behind_a_good_checksum_gives_an_error_or_an_agent_that_runs(saved, data):
    body = bytearray(saved.read_bytes()[len(SIGNATURE) + 4 :])
    for _ in range(data.draw(st.integers(1, 3))):
        body[data.draw(st.integers(0, len(body) - 1))] = data.draw(st.integers(0, 255))
    (path := saved.with_name("mutated.agent")).write_bytes(signed(bytes(body)))
    try:
        run = load_agent(path)
    except InputError as error:
        assert str(error).startswith(str(path))
    else:
        run.advance(100)
        assert np.isfinite(run.estimates().q).all()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda data: data.update(format=2), "has format 2"),
        (lambda data: data["arrays"].update({"table.q": pack(np.zeros((3, 4)))}), "does not fit its level"),
        (lambda data: data["arrays"].update({"table.q": pack(np.full((12, 4), np.nan))}), "not a number"),
        (lambda data: data["arrays"].update({"table.visits": pack(np.full((12, 4), -1))}), "negative count"),
        (lambda data: data["arrays"].update({"table.visits": pack(np.full((12, 4), 2**62))}), "too large"),
        (lambda data: data["arrays"]["table.q"].update(shape=[10**6, 10**6]), "too large"),
        (lambda data: data["level"]["agent"].update(name="mine.py"), "no agent called"),
    ],
)
def test_nothing_malformed_reaches_the_learner(saved, change, cause):
    with pytest.raises(InputError, match=cause):
        load_agent(rewritten(saved, change))
