from tests.demo_samples import demo_of, right, stepped


def test_trimming_shows_the_frames_at_both_ends(player, tmp_path):
    player.drop(demo_of(tmp_path, [stepped(right(column), column + 1) for column in range(3)]))
    player.press("ctrl+e")
    player.scene.gui.focus = "From"
    player.press("right", "right")
    player.until(lambda: not player.scene.busy)
    assert [frame.still.snapshot.counters.steps for frame in player.scene.frames] == [2, 3]
