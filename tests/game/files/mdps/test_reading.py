"""Every way to give an MDP reads the same one, and each mistake gets its place and its cause."""

import io
from zipfile import ZipFile

import numpy as np
import pytest
from openpyxl import Workbook

from agents.support.errors import InputError
from game.files.level_text import level_text, parse_level
from game.files.levels import open_file, open_level, read_text
from game.files.maps.drawing import Drawing
from game.worlds.catalogue import data_of, level_from

ROWS = [
    ("0", "go", "0", 1 / 3, 1.5, False),
    ("0", "go", "café", 2 / 3, -2, False),
    ("café", "stay", "7", 1, 0, False),
]
HEAD = "state,action,next_state,probability,reward\n"
CSV = HEAD + f"0,go,0,{1 / 3},1.5\n0,go,café,{2 / 3},-2\ncafé,stay,7,1,0\n"
NUM_STATES = (
    "numStates 3\nnumActions 2\nstart 1\nend 2\ntransition 0 1 2 5 1\ntransition 1 0 0 -1 1\ndiscount  0.5\n"
)


@pytest.fixture
def opened(tmp_path):
    def opened(data, name="mdp.csv"):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return open_file(tmp_path / name)

    return opened


def npz(**arrays):
    np.savez_compressed(file := io.BytesIO(), **arrays)
    return file.getvalue()


def xlsx(rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def level(rows, more=""):
    return f'world = "mdp"\n{more}\ntransitions = [\n  # [a comment]\n{rows}\n]'


def rows_of(found):
    return [(*row[:3], pytest.approx(row[3]), *row[4:]) for row in found.level.transitions.rows()]


SAVED = {
    "plain": CSV,
    "bom and crlf": "\ufeff" + CSV.replace("\n", "\r\n"),
    "windows-1252": CSV.encode("cp1252"),
    "utf-16 with tabs": CSV.replace(",", "\t").encode("utf-16"),
    "decimal commas": "sep=;\n" + CSV.replace(",", ";").replace(".", ","),
    "blank rows and a title": "My states and actions,,,,\n\n" + CSV.replace("\n", "\n,,,,\n\n"),
    "quotes and spaces": HEAD + '"0", "go", 0, "1/3", "1,5"\n0.0 ,go, "café",2/3,−2\ncafé,stay,7.0,1.0,0',
    "typed thirds": HEAD + "0,go,0,33%,1.5\n0,go,café,0.66,-2\ncafé,stay,7,100%,0,,\n",
    "other headings": ',R(s,a),To,P(s\'|s,a),idaction,From state,Note\n1,1.5,0,.333,go,0,"a\nb"\n'
    "2,-2,café,.666,go,0,\n3,0,7,1,stay,café,\n",
    "markdown costs": "| s | a | s′ | p | cost |\n|--|--|--|--|--|\n|0|go|0|1/3|-1.5|\n|0|go|café|2/3|2|\n"
    "|café|stay|7|1|0|",
    "accounting": HEAD + "0,go,0,1/3, $1.50 \n0,go,café,2/3, $(2.00)\ncafé,stay,7,1, $-   \n",
    "a word processor's dash": CSV.replace("-", "–"),
    "spaces": CSV.replace(",", "  "),
    "workbook": xlsx([[], HEAD.split(","), [0, "go", 0, 1 / 3, 1.5], [], [0.0, *ROWS[1][1:5]], ROWS[2][:5]]),
    "level": level(
        '[0, "go", "0", "1/3", 1.5], [0, "go", "café", 0.666667, -2], ["café", "stay", 7, 1, 0, false]'
    ),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(opened, way):
    found = opened(SAVED[way])
    assert rows_of(found) == ROWS and found.level.transitions.states == ("0", "7", "café")
    assert (found.path is None) == (way != "level")


@pytest.mark.parametrize("way", ["plain", "utf-16 with tabs", "windows-1252", "other headings", "level"])
def test_a_large_file_is_read_in_blocks_with_the_same_result(opened, monkeypatch, way):
    monkeypatch.setattr("game.files.levels._LARGEST_FILE", 10)
    monkeypatch.setattr("game.files.level_text._LONGEST_TEXT", 10)
    monkeypatch.setattr("game.files.level_text._SLOW_TO_PARSE", 10)
    monkeypatch.setattr("game.files.mdps.detection._BLOCK", 100)
    assert rows_of(opened(SAVED[way])) == ROWS


def test_rows_quoted_in_a_large_levels_lesson_stay_text(monkeypatch):
    monkeypatch.setattr("game.files.level_text._SLOW_TO_PARSE", 10)
    example, own = (f'transitions = [["a", "go", "a", 1, {reward}]]' for reward in (7, 2))
    level = parse_level(f"world = 'mdp'\nlesson = '''\n{example}'''\n{own}")
    assert (level.lesson, level.transitions.columns.reward.tolist()) == (example, [2])


@pytest.mark.parametrize("name", ["true", "[1]"])
def test_a_bad_name_is_found_after_a_good_one_that_equals_it(name):
    with pytest.raises(InputError, match="transition 2: the state must be text or a whole number"):
        parse_level(f'world = "mdp"\ntransitions = [[1, "go", 1, 1, 0], [{name}, "stay", 1, 1, 0]]')


def test_semicolons_make_a_comma_decimal(opened):
    assert rows_of(opened(HEAD.replace(",", ";") + "a;go;a;1,000;1,250")) == [
        ("a", "go", "a", 1, 1.25, False)
    ]


def test_a_num_states_file_brings_its_discount_start_and_ends(opened):
    found = opened(NUM_STATES + "transition 2 0 0 9 1\nmdptype episodic\n", "mdp.txt")
    assert rows_of(found) == [("0", "1", "2", 1, 5, False), ("1", "0", "0", 1, -1, False)]
    assert (found.level.start, found.level.agent.gamma) == ("1", 0.5)


def test_an_archive_that_has_lost_some_bytes_is_called_damaged(opened):
    whole = npz(P=np.ones((1, 1, 1)), R=np.ones(1))
    with pytest.raises(InputError, match=r"damaged \.npz"):
        opened(whole[:60] + whole[68:])


@pytest.mark.parametrize(
    "tag",
    [b"<a" + b" " * 2**19 + b"/>", b"<!--" + (b"<" + b" " * 999) * 500 + b"-->"],
    ids=["tag", "comment"],
)
def test_a_workbook_whose_parsing_would_crawl_is_refused_unparsed(opened, tag):
    with ZipFile(io.BytesIO(xlsx([["S", "G"]]))) as sound, ZipFile(data := io.BytesIO(), "w") as swollen:
        for name in sound.namelist():
            swollen.writestr(name, sound.read(name).replace(b"<sheetData>", tag + b"<sheetData>"))
    with pytest.raises(InputError, match="runs on and on"):
        opened(data.getvalue())


def test_a_refusal_stays_short_however_long_the_value_that_it_quotes(opened):
    with pytest.raises(InputError, match="line 2: the probability must be a number") as refusal:
        opened(b"state,action,next,probability,reward\na,go,b," + b"x" * 99_999 + b",1")
    assert len(str(refusal.value)) < 1000


@pytest.mark.parametrize("order", "CF")
def test_rewards_may_have_any_of_pymdptoolboxs_shapes(opened, order):
    chances = np.array([[[0.25, 0.75, 0]] * 3, np.eye(3)], order=order)
    by_state, by_action = np.array([1, 2, 3]), np.arange(6).reshape(3, 2)
    whole = np.arange(18.0).reshape(2, 3, 3)
    for rewards, paid in [
        (by_state, lambda a, s, n: by_state[s]),
        (by_action, lambda a, s, n: by_action[s, a]),
        (whole, lambda a, s, n: whole[a, s, n]),
    ]:
        found = opened(npz(P=chances, R=np.asarray(rewards, order=order)), "mdp.npz")
        expected = [
            (str(s), str(a), str(n), chances[a, s, n], paid(a, s, n), False)
            for s, a, n in np.argwhere(chances.transpose(1, 0, 2))
        ]
        assert rows_of(found) == expected


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (
            HEAD + "\na,go,a,0.7,0\na,go,b,0.29,0",
            'line 3: the chances of action "go" in state "a" add up to 0.99,',
        ),
        (HEAD + "a,go,a,0.3,0\n" * 3, "add up to 0.9, not 1"),
        (
            HEAD + "a,go,a,1.1,0\na,go,b,-0.1,0",
            "line 3: the probability is -0.1, but a chance cannot be negative",
        ),
        (HEAD + "a,go,a,1,nan", "line 2: the reward is nan"),
        (HEAD + "a,go,a,1", "line 2: the reward is empty"),
        (HEAD + "a,go,a,1,0\n,go,a,1,0", "line 3: the state is empty"),
        (HEAD + "a,go,a,0,5,1", "line 2: has 6 cells, but there are 5 columns; a decimal comma"),
        (HEAD + 'a,go,a,1,"1,000"', "line 2: the reward 1,000 could be in thousands"),
        (HEAD + "a,go,a,03-Jan,0", "line 2: the probability must be a number.*date"),
        (HEAD, "has no transitions"),
        (CSV.removeprefix(HEAD), "line 1: looks like a table of transitions with no headings"),
        ("".join(f"{s // 2};0;{s % 2};-1;0,5\n" for s in range(40)), "transitions with no headings"),
        ('transitions = [["a", "go", "a", 1, 0]]\n[agent]\ngamma = 1', 'needs the line world = "mdp"'),
        (level('["a", "go", "a", 1, 0]', "discount = 0.9"), r"write gamma at the end, under a line .agent"),
        (level('["a", "go", "a", 1, "1,200"]'), "the reward 1,200 could be in thousands"),
        (
            "state,action,next,odds,reward\na,go,a,1,0",
            'line 1: there is no column for the probability.*"odds"',
        ),
        ("state,action,next,observation,p,r\na,go,a,x,1,0", 'line 1: the column "observation".*POMDP'),
        ("discount: 0.9\nstates: 2\nactions: 1\nobservations: 2\n", "line 4: observations make this a POMDP"),
        (NUM_STATES.replace("start 1", "start 5"), "line 3: start: there is no state 5"),
        (NUM_STATES.replace("0 1 2 5", "0 2 2 5"), "line 5: there is no action 2"),
        (NUM_STATES.replace("0.5", "1.5"), "line 7: the discount is 1.5"),
        (NUM_STATES.replace("States 3", "States 900000000"), "900,000,000 states, but only 2 transitions"),
        (level('["high", "go", "end", 1, 0]', 'start = "hihg"'), 'no state "hihg"; did you mean "high"'),
        (level('["a", "go", "end", 1, 0]', 'start = "end"'), '"end" has no action'),
        (level('["a", "go", "a", 1, 0]', "start = { a = 0.5 }"), "start: the chances add up to 0.5"),
        (level('["[", "go", "a", 1, 0],\n["a", "go", "a", 1]'), "line 6, transition 2: a transition must be"),
        (
            npz(P=np.ones((1, 2, 2)), R=np.ones(2)),
            r'P\[0, 0, 0\]: the chances of action "0" in state "0" add up',
        ),
        (npz(P=np.ones((3, 2, 3)), R=np.ones(3)), r"not \(actions, states, states\); P.transpose"),
        (npz(P=np.ones((2, 3, 3)), R=np.ones((2, 3))), r"R has shape \(2, 3\)"),
        (npz(P=np.ones((1, 1, 1))), "no array called R"),
        (npz(P=np.array([None]), R=np.ones(1)), "could run code"),
        (npz(P=np.ones((1, 1, 1)), R=np.ones(1))[:-30], "cut short"),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) and "\n" not in value else "",
)
def test_a_mistake_is_named_with_its_place(opened, data, message):
    with pytest.raises(InputError, match=message):
        opened(data)


@pytest.mark.parametrize("data", [CSV, npz(P=np.ones((3, 1, 1)), R=np.ones(1))], ids=["csv", "npz"])
def test_more_than_the_limit_is_refused(opened, monkeypatch, data):
    monkeypatch.setattr("game.worlds.finite.table.transitions.MOST_TRANSITIONS", 2)
    with pytest.raises(InputError, match="more than the limit of 2 transitions"):
        opened(data)


@pytest.mark.parametrize(
    ("terminal", "meant"),
    [
        ("hgih", "high"),
        ("Low", "low"),
        ("lo", "low"),
        ("done", None),
        ("room 3", None),
        ("B", None),
        ("(0,1)", "(0, 1)"),
        ("(1, 1)", None),
    ],
)
def test_a_terminal_state_that_looks_misspelt_is_pointed_out(terminal, meant):
    rows = "".join(f'"{state}",go,"{terminal}",1,0\n' for state in ("high", "low", "room 2", "A", "(0, 1)"))
    notes = read_text(HEAD + rows, "pasted").notes[1:]
    assert [note.endswith(f'a typing mistake for "{meant}"?') for note in notes] == [True] * bool(meant)


@pytest.mark.parametrize(
    "text",
    ["0,0,1,1,0\n0,0,0,0,1", "S,A,P,R\n.,.,.,G", "start,wall,end\nreward,floor,goal", "state,action\n\nS.G"],
)
def test_a_map_is_still_a_map(text):
    assert isinstance(read_text(text, "pasted"), Drawing)


@pytest.mark.parametrize("most_rows", [0, 10**6])
def test_an_import_is_kept_whole_as_a_level(opened, monkeypatch, most_rows):
    monkeypatch.setattr("game.worlds.finite.table.level._MOST_ROWS_WRITTEN", most_rows)
    odd = HEAD + '"a ""b"" \\ \x7f",01,x,1,1e-7'
    for found in (
        open_level("gym:FrozenLake-v1"),
        opened(NUM_STATES.replace("States 3", "States 5")),
        opened(odd),
    ):
        assert parse_level(level_text(found.level)) == found.level == level_from(data_of(found.level))


def test_only_a_typed_name_makes_an_environment(opened):
    with pytest.raises(InputError, match="has no table `P`"):
        open_level("gym:CartPole-v1")
    with pytest.raises(InputError, match="transitions must be"):
        opened('world = "mdp"\ntransitions = "gym:Taxi-v4"', "mdp.toml")
