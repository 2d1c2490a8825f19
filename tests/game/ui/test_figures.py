import io
import re
from xml.etree.ElementTree import fromstring

import matplotlib
import numpy as np
import pygame
import pytest
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.transforms import Affine2D
from pygame import FRect

from agents.values.estimates import Estimates
from assets import ASSETS
from game.files.levels import open_level
from game.files.marks import is_marked
from game.play.slides.slide import Viewpoint
from game.play.snapshot import Actor, Chart, Pane, Series, Snapshot
from game.ui import sprites
from game.ui.export.figures import board_figure, chart_figure
from game.ui.picture import rgb
from game.ui.shapes import shapes_of
from game.ui.theme import INK, THEMES
from game.ui.vector.outlines import markup_outlines
from game.ui.vector.tracing import Tracing, Words
from game.worlds.catalogue import level_from, world_of


def snapshot_of(level, overlay="values"):
    world, rng = world_of(level), np.random.default_rng(0)
    q = rng.random((world.shape.rows, len(world.actions)))
    if problem := world.problem:
        q[~problem.mdp.feasible] = -np.inf
    pose = problem.first_pose(int(problem.starts[0])) if problem else (0.1,) * len(world.pose_type._fields)
    pane = Pane("", (Actor("", "agent", pose),), Estimates(q, np.isfinite(q).astype(int)))
    return Snapshot(level, (pane,), (overlay, "policy"), exact=q + rng.random(q.shape))


def texts_in(svg):
    return [text.text for text in fromstring(svg).findall(".//{*}text")]


@pytest.mark.parametrize(
    ("name", "overlay", "theme"),
    [
        *(("teleports", "q", "dark"), ("recycling-robot", "values", "light")),
        *(("traffic-lights", "visits", "dark"), ("chess", "values", "light"), ("ball", "values", "dark")),
    ],
)
def test_an_svg_is_shapes_that_look_like_the_picture(name, overlay, theme):
    snapshot = snapshot_of(open_level(name).level, overlay)
    svg = board_figure(snapshot, ".svg", theme)
    assert b"<image" not in svg and texts_in(svg)
    picture = pygame.image.load(io.BytesIO(board_figure(snapshot, ".png", theme)))
    drawn = pygame.image.load_sized_svg(io.BytesIO(svg), (400, 400))  # by SDL, which leaves text out
    small = (rgb(pygame.transform.smoothscale(each, (40, 25))).astype(int) for each in (picture, drawn))
    assert np.abs(next(small) - next(small)).mean() < 7


def test_every_icon_has_the_shape_that_sdl_gives_it():
    for file in ASSETS.joinpath("icons").iterdir():
        sprite, page = sprites.icon(file.name.removesuffix(".svg"), 48, INK, 90), RendererAgg(48, 48, 72)
        for outline in markup_outlines(shapes_of(sprite)[0].source, 48):
            pen = page.new_gc()
            pen.set_linewidth(outline.width * bool(outline.stroke))
            pen.set_foreground(outline.stroke or "none")
            pen.set_capstyle(outline.cap)
            pen.set_snap(False)
            page.draw_path(pen, outline.path, Affine2D().scale(1, -1).translate(0, 48), outline.fill)
        ours, theirs = np.asarray(page.buffer_rgba())[..., 3], pygame.surfarray.array_alpha(sprite).T
        assert (np.abs(ours.astype(int) - theirs) > 128).mean() < 0.004, file.name


def test_names_stay_text_and_a_file_is_the_same_whatever_the_users_settings():
    names = ["$x^$", "<b>&", "a\x01b"]
    rows = [[name, "go", names[0], 1, 1] for name in names]
    snapshot = snapshot_of(level_from({"world": "mdp", "transitions": rows}))
    svg, pdf = board_figure(snapshot, ".svg"), board_figure(snapshot, ".PDF")
    assert {"$x^$", "<b>&"} < set(texts_in(svg)) and b"@font-face" in svg
    assert b"SourceSansPro" in pdf and b"/FontFile2" in pdf and b"/Subtype /Image" not in pdf
    assert is_marked(svg, "picture") and is_marked(pdf, "picture") and b"Date" not in pdf
    with matplotlib.rc_context({"svg.fonttype": "path", "savefig.bbox": "tight"}):
        assert board_figure(snapshot, ".svg") == svg and b"dc:date" not in svg


def test_a_board_is_drawn_as_the_view_was_set():
    snapshot = snapshot_of(level_from({"map": "S" + "." * 38 + "G"}))
    near_goal = texts_in(board_figure(snapshot, ".svg", "dark", Viewpoint(zoom=4, centre=(40, 0))))
    assert "+1" in near_goal and "S" not in near_goal


def test_only_a_map_of_very_many_cells_is_an_image():
    level = level_from({"map": "\n".join(["S" + "." * 499] + ["." * 500] * 19 + ["." * 499 + "G"])})
    assert board_figure(Snapshot(level, (Pane(),)), ".svg").count(b"<image") == 1


def test_a_number_is_written_once_and_nothing_covers_it():
    canvas = Tracing.blank((100, 100), THEMES["dark"], 1)
    place = canvas.pixels(canvas.text("1.5", (50, 50)))
    layer = canvas.keep(canvas.pixels(canvas.area))
    canvas.disc((50, 50), 20, INK)
    canvas.fill(FRect(0, 0, 9, 9), INK)
    canvas.uncover(layer, (0, 0), [place])
    marks = canvas.surface.marks
    assert [mark.holes for mark in marks] == [(), (place,), ()] and isinstance(marks[0].item, Words)


def test_a_chart_has_its_numbers_along_both_axes():
    points = tuple((episode, episode / 50 - 100) for episode in range(1, 5000, 7))
    svg = chart_figure(Chart("Return", (Series("exploring", points),), best=0), ".svg", "light")
    assert {"Return", "exploring", "100", "−20"} <= {re.sub(r"\.0+$", "", text) for text in texts_in(svg)}
    assert b"<image" not in svg


def test_the_window_exports_board_chart_and_values_and_replaces_nothing(player, home):
    player.open("grid-world")
    player.press("ctrl+e", "return")
    for _ in range(2):
        player.press("ctrl+e")
        player.click("The values")
    player.settle()
    names = sorted(path.name for path in (home / "exports").iterdir())
    assert names == ["grid-world-board.svg", "grid-world-values-2.csv", "grid-world-values.csv"]
