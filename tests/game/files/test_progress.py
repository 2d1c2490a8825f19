from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from game.files.progress import Best, Changes, Progress, load_progress, save_progress

FIXTURE = Path(__file__).parents[2] / "fixtures" / "progress-1" / "spare-the-vase.json"
MUD, TREAT = Changes(tiles=((1, 2, "m"),)), Changes(tiles=((3, 3, "t"),))


def put(home, name, data):
    (home / "settings" / "progress").mkdir(parents=True, exist_ok=True)
    (home / "settings" / "progress" / f"{name}.json").write_bytes(data)


def test_a_file_of_the_first_format_opens_whole(home):
    put(home, "vase", FIXTURE.read_bytes())
    expected = Progress(1, 1798900000.0, ("solved", "tiles"), 1, TREAT, Best(MUD, 2, (1.0, 10.0)))
    assert load_progress() == {"vase": expected}


@pytest.mark.parametrize("order", [1, -1])
def test_two_copies_of_the_game_lose_nothing_whichever_saves_last(order):
    early = Progress(1, 1.0, ("solved", "tiles"), 0, MUD, Best(MUD, 2, (1.0,)))
    late = Progress(1, 2.0, ("solved",), 2, TREAT, Best(TREAT, 1, (0.0,)))
    for progress in (early, late)[::order]:
        save_progress("vase", progress)
    assert load_progress()["vase"] == Progress(1, 2.0, ("solved", "tiles"), 2, TREAT, early.best)


def test_saves_at_the_same_moment_take_turns():
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda name: save_progress("vase", Progress(1, medals=(name,))), "abcdefgh"))
    assert sorted(load_progress()["vase"].medals) == list("abcdefgh")


@pytest.mark.parametrize(
    "damage", [b"", b"\xff\x00", FIXTURE.read_bytes()[:50], b'{"format":2}', b"[" * 9999], ids=len
)
def test_a_damaged_or_newer_file_costs_only_its_own_puzzle_and_is_kept_in_the_trash(home, damage):
    put(home, "good", FIXTURE.read_bytes())
    put(home, "bad", damage)
    assert list(load_progress()) == ["good"]
    save_progress("bad", Progress(1, hints=1))
    assert load_progress()["bad"].hints == 1
    assert [path.read_bytes() for path in (home / "trash").iterdir()] == [damage]
