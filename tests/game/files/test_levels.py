from importlib.resources import files
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.support.errors import InputError
from game.cli import main
from game.files.level_text import level_text
from game.files.levels import built_in, built_in_names, open_file, open_level
from tests.any_level import mazes
from tests.pasting import open_text

words = st.text(st.sampled_from("a \"'\\\n\r\t\0\x7f=#é\u2028"), max_size=12)


@given(mazes(), words, words)
def test_any_level_survives_being_written_and_read(level, title, lesson):
    level = level.replace(title=title, lesson=lesson)
    assert open_text(level_text(level), "pasted").level == level


def test_every_built_in_level_survives_being_written_and_read():
    for name in built_in_names():
        assert open_text(level_text(built_in(name).level), name).level == built_in(name).level


def test_a_written_level_reads_like_a_typed_one():
    text = level_text(open_text('map = "S+"\n[cells]\n"+" = {reward = 2, on = "leave"}', "pasted").level)
    assert 'map = """\nS+\n"""\n' in text
    assert "slip = { left = 0.1, right = 0.1 }\n" in text
    assert text.endswith('[cells]\n"+" = { reward = 2.0, on = "leave" }\n')


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("title", ["é", "Größe × 3 – “x”"])
def test_a_level_reads_the_same_in_any_common_encoding(tmp_path, encoding, title):
    path = tmp_path / "level.toml"
    path.write_bytes(f'  title = "{title}"\r\n  map = """\r\n  S.\r\n  .G\r\n  """'.encode(encoding))
    opened = open_file(path)
    assert (opened.level.title, opened.level.map, opened.path) == (title, "S.\n.G\n", path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('title = "a"\nmap = """\n  S.\n  .x\n"""', "line 4, column 4: map has the unknown symbol 'x'"),
        ('map = """\nS..\n.G\n"""', "line 3, column 3: map row 1"),
        ('map = "SG"\nslip = {left 1}', "line 2, column 14: is not valid TOML"),
        ('map = """\nSG', "line 2, column 3: is not valid TOML"),
    ],
)
def test_errors_give_the_line_and_column(text, message):
    with pytest.raises(InputError, match=message):
        open_text(text, "pasted")


def test_a_built_in_level_opened_by_its_path_cannot_be_saved_over():
    assert open_file(Path(str(files("assets"))) / "levels" / "cliff.toml").path is None


def test_a_misspelt_name_gets_a_suggestion():
    with pytest.raises(InputError, match="did you mean cliff"):
        open_level("clif")


def test_convert_writes_a_level_but_replaces_one_only_when_forced(tmp_path, capsys):
    source, out = tmp_path / "lake.txt", tmp_path / "lake.toml"
    source.write_text("SF\nHG")
    assert main(["convert", str(source), str(out)]) == 0
    assert "FrozenLake" in capsys.readouterr().err
    source.write_text("SF\nFG")
    assert main(["convert", str(source), str(out)]) == 2
    assert main(["convert", str(out), str(source), "--force"]) == 2
    assert open_file(out).level.map == "S.\nHG\n"
    assert main(["convert", str(source), str(out), "--force"]) == 0
    assert open_file(out).level == open_file(source).level
