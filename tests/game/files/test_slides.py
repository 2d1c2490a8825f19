import random
import zlib
from pathlib import Path

import msgspec
import numpy as np
import pytest

from agents.support.errors import InputError
from game.files.packing import pack
from game.files.slides import SIGNATURE, presented_in
from game.ui.library.slides import opened_slide

FIXTURES = Path(__file__).parents[2] / "fixtures" / "slides"


def contents(name):
    return msgspec.msgpack.decode((FIXTURES / f"{name}.slide").read_bytes()[len(SIGNATURE) + 4 :])


def resealed(path, data):
    body = msgspec.msgpack.encode(data)
    path.write_bytes(SIGNATURE + zlib.crc32(body).to_bytes(4) + body)
    return path


def test_slides_of_the_first_format_open_whole():
    document, look = opened_slide(FIXTURES / "replay.slide")
    live, shown = document.live, document.live.snapshot()
    assert [run.method.name for run in live.runs] == ["q-learning", "q-lambda"]
    assert (live.pacer.paused, live.run.steps, live.run.learner.buffer[0]) == (True, 705, 705)
    assert (look.page, look.notation, look.viewpoint.chosen) == ("Notation", "replay", (5, 0))
    assert shown.workings.minibatch.size == 16 and len(shown.workings.episode.moves) == 5
    assert shown.panes[0].actors[0].pose == shown.workings.episode.moves[-1].next_state
    assert all(series.points for series in shown.chart.series)
    document, look = opened_slide(FIXTURES / "planner.slide")
    sweep = document.live.planning.sweep
    assert (sweep.plan, sweep.sweeps, look.panels_hidden) == ("evaluate-random", 1, True)
    assert sweep.values[sweep.problem.state_of((2, 3))] == pytest.approx(-0.005)  # the cost of one step


@pytest.mark.parametrize(
    ("name", "place", "value", "cause"),
    [
        ("replay", "format", 2, "has format 2"),
        ("replay", "agents", [b"x"], "not a saved Qarcade agent"),
        ("replay", "screen/progress/0/pane/actors/0/pose", [7, 0], "a pose"),
        ("replay", "screen/progress/0/pane/actors/0/pose", [0, 3], "no agent can be at 0,3"),
        ("replay", "screen/progress/1/curve/count", 10**9, "a curve"),
        ("replay", "screen/look/viewpoint/zoom", float("nan"), "zoom"),
        ("replay", "screen/look/notation", "os.system", "notation"),
        ("replay", "screen/workings/minibatch/listed/0/state", -1, "a state"),
        ("replay", "screen/padding", "x" * 2**20, "over 1 MB"),
        ("replay", "tables/replay.0.state", pack(np.full((705, 1), 49, np.int32)), "the replay buffer"),
        ("replay", "tables/replay.0.reward/shape", [10**12], "too large"),
        ("planner", "tables/planner.policy", pack(np.zeros((35, 4))), "the planner's table"),
        ("planner", "screen/planner/plan", "value-iteration", "the planner's policy"),
    ],
    ids=lambda value: str(value)[:30] if isinstance(value, str) else "",
)
def test_a_slide_that_does_not_fit_gets_one_message(tmp_path, name, place, value, cause):
    holder = data = contents(name)
    *steps, last = (int(step) if step.isdigit() else step for step in place.split("/"))
    for step in steps:
        holder = holder[step]
    holder[last] = value
    with pytest.raises(InputError, match=cause) as error:
        opened_slide(resealed(tmp_path / "bad.slide", data))
    assert str(error.value).count("bad.slide") == 1


def places_in(data):
    for key in data if isinstance(data, dict) else range(min(len(data), 2)):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from places_in(data[key])


def tampered(seed, names=("replay", "replay", "planner")):
    rng = random.Random(seed)
    data = contents(rng.choice(names))
    holder, key = rng.choice(list(places_in(data["screen"])))
    holder[key] = rng.choice(
        [-1, 0, 3, 2**62, 0.5, 1e308, float("nan"), float("inf"), None, [], "é" * 150, True]
    )
    return data


def test_a_tampered_slide_is_refused_or_else_can_be_shown_and_stepped(player, tmp_path):
    shown = 0
    for seed in range(12):
        try:
            document, look = opened_slide(resealed(tmp_path / "a.slide", tampered(seed)))
        except InputError:
            continue
        document.passing, shown = True, shown + 1
        player.app.go.watch(document, look)
        player.app.draw()
        document.live.trainer.watch()
        player.app.draw()
    assert 0 < shown < 12


def test_names_are_in_natural_order(tmp_path):
    names = ["1.slide", "2 a.toml", "2 B.SLIDE", "02 c.demo", "10.agent", "a2.slide", "A10.slide"]
    for name in (*names, "notes.pdf", ".hidden.slide"):
        (tmp_path / name).touch()
    (tmp_path / "folder.slide").mkdir()
    assert [path.name for path in presented_in(tmp_path)] == names
