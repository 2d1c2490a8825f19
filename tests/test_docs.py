import re
import shlex
import sys
from pathlib import Path

import pytest

from game.cli import COMMANDS, main
from game.ui.keys import Key

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def page(name):
    return (ROOT / name).read_text("utf-8")


def test_the_table_of_keys_lists_exactly_the_declared_ones():
    listed = page("docs/playing.md").split("## Keys")[1].splitlines()
    caps = {key: key.cap.replace("Cmd", "Ctrl") if sys.platform == "darwin" else key.cap for key in Key}
    assert [row for row in listed if "`" in row] == [
        f"| {key.group} | `{caps[key]}` | {key.does} |" for key in Key
    ]


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    targets = re.findall(r"\]\((?!http)([^)#]+)", path.read_text("utf-8"))
    assert [target for target in targets if not (path.parent / target).exists()] == []


def test_the_readme_lists_every_page_and_the_manual_every_command():
    assert [path.name for path in PAGES[1:] if f"docs/{path.name}" not in page("README.md")] == []
    assert [name for name in COMMANDS if f"`qarcade {name}" not in page("docs/commands.md")] == []


def test_the_examples_of_commands_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"^qarcade (.*)$", page("docs/commands.md"), re.MULTILINE)
    assert [main(shlex.split(example)) for example in examples] == [0] * 7
