from game.files.levels import open_file
from game.worlds.finite.maze.level import Slip
from tests.real_window import RealGame, needs_x, virtual_screen, wait_for

BUILT = """\
...........G
............
............
.......HHH..
.......H.H..
######.HHH..
S...........
"""


@needs_x
def test_a_maze_is_built_saved_and_reopened_by_keyboard_alone():
    with virtual_screen() as screen:
        with RealGame(screen) as game:
            game.screenshot()
            game.press("ctrl+n", "Up", "t", "shift+Right", "t")
            game.press("5", "s", "s", "Right", "Right", "Return", "Up", "Up", "Right", "Right", "Return")
            game.press(*["Tab"] * 8, "Return", "ctrl+s")
            game.type("By keys")
            game.press("Return")
            path = game.file("levels/by-keys.toml")
            wait_for(lambda: path.stat().st_size)
            saved = open_file(path).level
            assert (saved.title, saved.map, saved.slip) == ("By keys", BUILT, Slip(left=0.1))
            game.screenshot()
            game.quit()
        with RealGame(screen) as game:
            game.screenshot()
            game.press("Up", "Return", "e", "4", "Right", "Return", "ctrl+s")
            wait_for(lambda: open_file(path).level != saved)
            assert open_file(path).level == saved.replace(map=BUILT.replace("S.", "SG"))
            game.quit()
