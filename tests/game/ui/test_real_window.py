import numpy as np
import pygame

from game.files.levels import open_level
from game.files.saved_agents import load_agent
from game.play.training.run import Run
from tests.real_window import RealGame, needs_x, virtual_screen, wait_for

pytestmark = needs_x


def yellow_pixels(path):
    """The top of the value map's colours. The legend alone has a few dozen."""
    return int((pygame.surfarray.array3d(pygame.image.load(path)) == (253, 231, 37)).all(axis=2).sum())


def test_real_keys_train_an_agent_whose_table_matches_the_command_lines():
    with virtual_screen() as screen, RealGame(screen, "noisy-maze", "--seed", 7) as game:
        game.press(*["plus"] * 14)
        wait_for(lambda: yellow_pixels(game.screenshot()) > 5000)
        game.press("space", "v", "p")
        assert yellow_pixels(game.screenshot()) == 0
        game.quit()
        watched = load_agent(game.file("agents/at-last-quit.agent"))
    alone = Run(open_level("noisy-maze").level, seed=7)
    alone.advance(watched.steps)
    assert np.array_equal(watched.estimates().q, alone.estimates().q)


def test_a_wall_clicked_in_the_window_survives_a_kill():
    with virtual_screen() as screen:
        with RealGame(screen) as game:
            game.press("c", "Return", "space")
            game.screenshot()
            game.xdotool("mousemove", "--window", game.window, 125, 135, "click", 1)
            game.file("recovery/*.draft")
        with RealGame(screen) as game:
            game.screenshot()
            game.press("Return", "ctrl+shift+s", "Return")
            wait_for(lambda: not list(game.home.glob("recovery/*.draft")))
            assert open_level(str(game.file("levels/*.toml"))).level.map.startswith(".#....#")
