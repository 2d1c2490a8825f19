import io
import random
import subprocess
import sys
import zlib
from pathlib import Path

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from msgspec.structs import replace

from agents.support.errors import InputError
from agents.values.estimates import Estimates
from game.files.demos.collection import BUNDLED, bundled_path
from game.files.demos.reader import Demo
from game.files.demos.records import SIGNATURE, framed, next_record
from game.files.demos.tables import estimates_of, table_of
from game.play.snapshot import Actor, Chart, Counters, Pane, Series, Snapshot
from game.ui.picture import Painter, rgb
from game.worlds.catalogue import level_from, outline_of
from tests.demo_samples import CART, CORRIDOR, demo_of, every_part, moves_in, right, stepped
from tests.real_window import MAIN

# Never to be made again: later versions must play it.
FORMAT_1 = Path(__file__).parents[3] / "fixtures" / "format-1.demo"


def records_of(data):
    file = io.BytesIO(data[len(SIGNATURE) :])
    return list(iter(lambda: next_record(file), None))


def test_a_demo_of_format_1_still_plays():
    demo, painter = Demo(FORMAT_1), Painter((320, 180))
    assert (demo.duration, demo.cut) == (6, False)
    first = demo.at(1.5).snapshot
    assert (first.level.map, first.level.agent.gamma, first.overlays) == ("S..G\n", 1, ("policy",))
    assert first.panes[0].estimates.q[1].tolist() == [0, -0.3, 0, 0]
    assert first.panes[0].estimates.known().tolist() == [True, True, False, False]
    assert (first.panes[0].step_detail.update.after, first.exact[3, 3]) == (-0.3, -np.inf)
    assert first.chart.series[0].points == ((1, -7), (2, -1))
    assert [demo.at(seconds).snapshot.level.map[:3] for seconds in (2, 3)] == ["S..", "S#."]
    cart = demo.at(4).snapshot.panes[0]
    assert (cart.actors[0].pose, cart.estimates.values(6399)) == ((0, 0.2, 0.01, -0.3, 10, 0), 2)
    assert demo.at(5).snapshot.scoreboard.wins == (2, 1)
    assert [(move.actor, move.reward) for move in moves_in(demo)] == [("agent", -1)] * 2 + [
        ("agent", 1),
        ("human", 1),
    ]
    assert len({rgb(painter.screen(demo.at(seconds).snapshot)).tobytes() for seconds in range(6)}) == 6


def test_an_infinite_return_replays_as_one(tmp_path):
    chart = Chart("Return", (Series("greedy", ((1, -np.inf), (2, -7.0), (3, np.inf)), greedy=True),), -1.0)
    demo = Demo(demo_of(tmp_path, [replace(stepped(right(0), 1), chart=chart)]))
    assert demo.at(0).snapshot.chart == chart


def test_a_replay_draws_the_same_pixels_as_the_original(tmp_path):
    demo, original, replay = Demo(demo_of(tmp_path, every_part())), Painter((640, 360)), Painter((640, 360))
    for seconds, snapshot in enumerate(every_part()):
        replayed = demo.at(seconds).snapshot
        assert np.array_equal(rgb(original.screen(snapshot, seconds)), rgb(replay.screen(replayed, seconds)))


_DIGEST = """
import hashlib, sys
sys.modules.update(dict.fromkeys(sys.argv[2:]))  # importing any of these now fails
from game.files.demos.collection import bundled_path
from game.files.demos.reader import Demo
from game.ui.picture import Painter, rgb
digest, painter = hashlib.sha256(), Painter((320, 180))
for demo in map(Demo, map(bundled_path, sys.argv[1].split())):
    for seconds in range(int(demo.duration) + 1):
        digest.update(rgb(painter.screen(demo.at(seconds).snapshot, seconds)).tobytes())
print(digest.hexdigest())
"""


def test_demos_play_the_same_with_learning_and_physics_disabled():
    def digest(*disabled):
        command = [sys.executable, "-c", _DIGEST, " ".join(BUNDLED), *disabled]
        return subprocess.check_output(command, cwd=MAIN.parent).split()[-1]

    assert digest("numba", "pymunk", "game.play.drivers", "game.play.training.run") == digest()


def test_the_bundled_racer_is_labelled_as_scripted():
    demo = Demo(bundled_path("maze-race"))
    assert {move.actor for move in moves_in(demo)} == {"scripted", "agent"}
    assert all("Scripted" in snapshot.scoreboard.names[0] for _, snapshot in demo.moments())


_NEARLY_EQUAL = st.sampled_from(
    [0.0, -0.0, 1e-300, 1.0, 1 + 1e-15, 1 - 1e-9, -1.0, -1 - 1e-12, 1e300, -1e300]
)


@given(
    arrays(float, (4, 4), elements=_NEARLY_EQUAL | st.floats(allow_nan=False)),
    arrays(np.int64, (4, 4), elements=st.integers(0, 1) | st.integers(0, 10**15)),
)
def test_quantising_keeps_greedy_actions_unknown_cells_and_infinities(q, visits):
    before = Estimates(q, visits)
    after = estimates_of(table_of(before), outline_of(CORRIDOR))
    assert np.array_equal(after.greedy(), before.greedy())
    assert np.array_equal(after.visits > 0, visits > 0)
    assert np.array_equal(np.isinf(after.q), np.isinf(q))
    ordinary = np.abs(q) < 1e29
    assert np.allclose(after.q[ordinary], q[ordinary], rtol=4e-4, atol=1e-30)
    assert np.allclose(after.visits, visits, rtol=4e-3)


def test_edits_of_a_big_map_are_stored_as_changes(tmp_path):
    rows = np.random.default_rng(0).choice(list(".#"), (200, 200))
    levels = []
    for column in range(30):
        rows[0, column] = "S"
        levels.append(level_from({"map": "\n".join(map("".join, rows))}))
    path = demo_of(tmp_path, (Snapshot(level, (Pane(),)) for level in levels))
    assert [kind for kind, _ in records_of(path.read_bytes())].count(b"L") == 1
    demo = Demo(path)
    assert [demo.at(seconds).snapshot.level for seconds in range(29, -1, -1)] == levels[::-1]
    assert demo.index.marks == [(seconds, "edit") for seconds in range(1, 30)]


def test_a_file_cut_anywhere_plays_up_to_the_cut(tmp_path):
    moves = [right(number % 3) for number in range(12)]
    whole = demo_of(tmp_path, map(stepped, moves, range(12))).read_bytes()
    counts = []
    for length in range(0, len(whole), 7):
        (path := tmp_path / "cut.demo").write_bytes(whole[:length])
        try:
            demo = Demo(path)
        except InputError:
            assert not counts
            continue
        counts.append(len(found := moves_in(demo)))
        assert demo.cut and found == moves[: len(found)]
    assert sorted(set(counts)) == [2, 4, 6, 8, 10, 12]


def test_other_files_and_later_formats_are_refused_by_name(tmp_path):
    path = tmp_path / "a.demo"
    for data, cause in (
        (b"map = 'S.G'", "is not a Qarcade demo"),
        (SIGNATURE + framed(b"H", msgspec.msgpack.encode({"format": 2})), "has format 2"),
    ):
        path.write_bytes(data)
        with pytest.raises(InputError, match=f"a.demo: {cause}"):
            Demo(path)


def test_a_chunk_that_expands_past_the_limit_is_refused(tmp_path):
    chunk = {"start": 0, "end": 0, "body": zlib.compress(bytes(20 * 2**20))}
    header = framed(*records_of(FORMAT_1.read_bytes())[0])
    (path := tmp_path / "a.demo").write_bytes(
        SIGNATURE + header + framed(b"C", msgspec.msgpack.encode(chunk))
    )
    with pytest.raises(InputError, match="wrong length"):
        Demo(path).at(0)


_ODD = [-1, 0, 1, 3, 4, 5, 0.5, 9999.0, -9999.0, 2**63, 1e29, 1e308, 1e-320, np.inf, -np.inf, np.nan]
_ODD += [None, True, "", "\0" * 999, [], [0], [[]], {}]


def places_in(data):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        yield data, key
        if isinstance(value, dict | list):
            yield from places_in(value)


def mutated(records, rng):
    """One value changed in one record, with the checksum mended."""
    records = list(records)
    number = rng.choice([n for n, (kind, _) in enumerate(records) for _ in range(8 if kind == b"C" else 1)])
    kind, payload = records[number]
    outer = inner = msgspec.msgpack.decode(zlib.decompress(payload) if kind in b"LE" else payload)
    if nested := kind == b"C" and rng.random() < 0.9:
        inner = msgspec.msgpack.decode(zlib.decompress(outer["body"]))
    parent, key = rng.choice(list(places_in(inner)))
    parent[key] = rng.choice(_ODD)
    if nested:
        outer["body"] = zlib.compress(msgspec.msgpack.encode(inner))
    changed = msgspec.msgpack.encode(outer)
    changed = zlib.compress(changed) if kind in b"LE" else changed
    # Records are found by their place in the file, so what a chunk refers to must stay where it was.
    before = SIGNATURE + b"".join(framed(*record) for record in records[:number])
    after = [] if kind == b"C" else records[number + 1 :]
    if kind in b"LE" and len(changed) < len(payload):
        changed = changed.ljust(len(payload), b"\0")
    return before + b"".join(framed(*record) for record in [(kind, changed), *after])


def test_a_mutated_demo_draws_or_gives_one_message(tmp_path, count=400):
    records, rng, refused = records_of(FORMAT_1.read_bytes()), random.Random(0), 0
    for _ in range(count):
        (path := tmp_path / "mutated.demo").write_bytes(mutated(records, rng))
        painter = Painter((320, 180))
        try:
            demo = Demo(path)
            for seconds, _ in list(demo.moments())[-2:]:
                painter.screen(demo.at(seconds).snapshot, seconds)
        except InputError as error:
            assert str(error).startswith(str(path))
            refused += 1
    assert 0.3 * count < refused < 0.95 * count


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("level", [CORRIDOR, CART], ids=["maze", "cart-pole"])
@pytest.mark.parametrize("stochastic", [False, True])
def test_wild_tables_draw_under_every_overlay(tmp_path, level, stochastic):
    bounds, rng = outline_of(level), np.random.default_rng(0)
    q = rng.choice([np.inf, -np.inf, np.nan, 1e300, -1e300, 0], (bounds.rows, len(bounds.actions)))
    actor = Actor("", "agent", (0,) * bounds.pose_size)
    pane = Pane("", (actor,), Estimates(q, rng.choice([0, 2**59], q.shape), None, q[:, 0], stochastic))
    demo = Demo(demo_of(tmp_path, [Snapshot(level, (pane,), exact=-q, counters=Counters())]))
    pictures = {
        rgb(Painter((640, 360)).screen(replace(demo.at(0).snapshot, overlays=(overlay,)))).tobytes()
        for overlay in ("values", "policy", "q", "visits", "error")
    }
    assert len(pictures) >= 3
