from tests.monkey import rampage


def test_random_input_raises_nothing_in_any_scene(player, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    seen = rampage(player, tmp_path, 2000, seed=0)
    assert {"Home", "PuzzleScreen", "Watch", "Edit", "Lobby", "Ask", "Choose", "Browser"} <= seen.keys()
