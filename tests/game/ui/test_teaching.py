from tests.demo_samples import demo_of, right, stepped
from tests.method_tools import RIGHT, greedy_steps

ALONG_THE_EDGE = ["up", *["right"] * 11, "down"]


def taught(player):
    player.until(lambda: not player.scene.dialog and player.live.taught and player.live.ready)
    return player.live


def test_the_cliff_steered_once_is_walked_after_one_key(player):
    live = player.open("cliff").live
    player.press(*ALONG_THE_EDGE)
    assert live.run.estimates().q[24].tolist() == [0, -1, 0, 0]  # one plain update a move
    player.click("teach")
    assert "13 moves" in taught(player).taught.sentence and not live.shown and not live.pacer.paused
    assert greedy_steps(live.run) == 13
    while live.run.episodes < 2:
        live.step()
    assert (live.run.steps, list(live.run.recent)) == (26, [-13, -13])
    player.press("ctrl+z")
    assert live.run.estimates().q[24].tolist() == [0, -1, 0, 0]


def test_the_demo_player_teaches_an_agent_on_the_demos_level(player, tmp_path):
    player.drop(demo_of(tmp_path, [stepped(right(column, "human"), column + 1) for column in range(3)]))
    player.click("Teach the agent")
    assert taught(player).run.estimates().q[:3].argmax(axis=1).tolist() == [RIGHT] * 3
