from tests.monkey import Monkey


def test_random_input_raises_nothing_in_any_scene(player, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkey = Monkey(player, tmp_path, seed=0)
    monkey.rampage(monkey.quick_visits(), events=70)
    screens = {"Home", "PuzzleScreen", "Watch", "Edit", "Lobby", "DemoPlayer", "MdpEditor", "presenting"}
    assert screens | {"Ask", "Choose", "Browser", "MapKey", "ExportFigure"} <= monkey.seen.keys()
