import os
import subprocess
import sys
import threading

import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.cli import main
from game.files.fonts import fonts_for
from game.ui import typeface
from tests.real_window import MAIN, wait_for

WHITE = (255, 255, 255)
# Pairs of titles that would be the same boxes in a font without them.
TITLES = [("迷宫", "悬崖"), ("めいろ", "がけだ"), ("미로", "절벽")]


@pytest.fixture
def system_font():
    """CI installs one, and must fail rather than skip if it has not."""
    if not os.environ.get("CI") and not all(map(fonts_for, "宫め미")):
        pytest.skip("needs system fonts for Chinese, Japanese and Korean")


def pixels(text, weight=""):
    return pygame.image.tobytes(typeface.label(text, 20, WHITE, weight), "RGBA")


def level_titled(folder, title):
    (path := folder / "level.toml").write_text(f'title = "{title}"\nmap = "S..G"', "utf-8")
    return str(path)


@pytest.mark.parametrize("weight", ["", "Semibold"])
@pytest.mark.parametrize(("one", "other"), TITLES)
def test_glyphs_that_our_font_lacks_come_from_the_system(system_font, one, other, weight):
    assert pixels(one, weight) != pixels(other, weight)
    latin, mixed = (typeface.label(text, 20, WHITE, weight) for text in ("Maze", f"Maze{one}"))
    assert mixed.height == latin.height
    assert mixed.width - latin.width == pytest.approx(20 * len(one), rel=0.15)  # each is about an em wide
    assert mixed.subsurface(latin.get_rect()).get_bounding_rect() == latin.get_bounding_rect()


def test_text_with_no_spaces_fills_its_lines_and_keeps_punctuation_with_its_words(system_font):
    text = "これは迷路です。エージェントは「ゴール」を目指して、Q-learningで学習します。"
    for width in range(130, 260, 10):
        lines = typeface.wrapped(text, 20, "", width)
        assert "".join(lines) == text
        assert any("Q-learning" in line for line in lines)
        assert not any(line[0] in "。、」" or line[-1] == "「" for line in lines)
    assert typeface.wrapped("Map 一二三四五六七八", 20, "", 105) == ("Map 一二三", "四五六七八")


@given(st.text("ab W.迷路、「미", max_size=40), st.integers(30, 200))
def test_any_text_is_wrapped_whole_and_cut_to_fit(text, width):
    lines = typeface.wrapped(text, 16, "", width)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert all(typeface.label(line.rstrip(), 16, WHITE).width <= width for line in lines)
    assert typeface.label(*typeface.fitted(text, 16, "", width), WHITE).width <= width


def test_a_character_that_no_font_has_is_a_box_and_is_sought_once(monkeypatch):
    searches = []
    monkeypatch.setattr(typeface, "fonts_for", lambda characters, bold: searches.append(characters) or [])
    assert typeface.label("𓀀𓀀", 20, WHITE).get_bounding_rect().width > 10
    typeface.label("𓀀", 30, WHITE)
    assert searches == [{"𓀀"}]


def test_a_frame_does_not_wait_for_a_font_and_is_drawn_again_with_it(system_font, monkeypatch):
    wanted, may_end = pixels("迷路"), threading.Event()
    typeface.label.cache_clear()
    monkeypatch.setattr(typeface, "_REGULAR", typeface._Fallbacks(bold=False))
    monkeypatch.setattr(typeface, "fonts_for", lambda *query: may_end.wait(60) and fonts_for(*query))
    with typeface.without_waiting():
        assert not typeface.label("迷路", 20, WHITE).get_bounding_rect()
        assert not typeface.fonts_arrived()
        may_end.set()
        wait_for(typeface.fonts_arrived)
        assert pixels("迷路") == wanted


def test_the_games_own_text_never_looks_for_fonts():
    script = (
        "import sys; from tests.playing import Player; Player().press('f1')\n"
        "from pathlib import Path; from game.ui.typeface import wrapped\n"
        "for path in Path('assets/levels').glob('*.toml'): wrapped(path.read_text('utf-8'), 16, '', 900)\n"
        "sys.exit('matplotlib' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=MAIN.parent).returncode == 0


@pytest.mark.filterwarnings("error:Glyph")
@pytest.mark.parametrize("suffix", ["png", "pdf", "svg"])
def test_a_figure_has_every_glyph_of_its_title(system_font, tmp_path, caplog, suffix):
    words = ["compare", level_titled(tmp_path, "迷宫 めいろ 미로"), "--seeds", "1", "--steps", "200"]
    assert main([*words, "--plot", str(tmp_path / f"curves.{suffix}")]) == 0
    assert [record.message for record in caplog.records if record.levelname == "WARNING"] == []
