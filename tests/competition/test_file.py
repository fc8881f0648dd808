import re

import pytest

from scopa.cli.commands.competition_file import read_competition
from scopa.cli.competition.versions import terms_version
from scopa.cli.errors import CommandError
from scopa.engine import Rules

BOT = '[bots.ada]\nfolder = "ada"\nrun = "./bot"\n'
WHOLE = f"""# Corso di José
budget = 500
clock = "5+0.25"

[rules]
preset = "classic"
target = 21

[limits]
memory_mib = 100
processes = 9
start_seconds = 2.5
build_seconds = 7

{BOT}build = '''
[not.a.table]
make
'''

[bots."josé"]
folder = "ada"
strategy = "bot.py:Bot"

[bots.base]
strategy = "Medium"
"""


@pytest.fixture
def read(tmp_path):
    (tmp_path / "ada").mkdir()

    def read(content):
        (tmp_path / "course.toml").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_competition(tmp_path / "course.toml")

    return read


@pytest.fixture
def mistakes(read):
    def mistakes(content):
        with pytest.raises(CommandError) as refusal:
            read(content)
        assert refusal.value.exit_code == 2
        found = re.findall(r"course\.toml, line (\d+): (.*)", str(refusal.value))
        return [(int(line), text) for line, text in found]

    return mistakes


def test_a_file_gives_the_bots_and_the_terms(read, tmp_path):
    competition = read(WHOLE)
    assert [(*each.bot, each.folder, each.build) for each in competition.entries] == [
        ("ada", "stdio", "./bot", tmp_path / "ada", "[not.a.table]\nmake"),
        ("josé", "strategy", "bot.py:Bot", tmp_path / "ada", ""),
        ("base", "strategy", "greedy", None, ""),
    ]
    plan, limits = competition.plan, competition.limits
    assert (plan.rules, plan.clock[:2], plan.patience) == (Rules.of("classic", target=21), (5, 0.25), 2.5)
    assert (plan.untrusted, plan.fresh_decks, plan.seed) == (True, True, None)
    assert (limits.memory, limits.processes, competition.build_seconds) == (100 << 20, 9, 7)
    assert (competition.budget, competition.results) == (500, tmp_path / "course.results")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(read, mistakes, encoding):
    assert read(WHOLE.replace("\n", "\r\n").encode(encoding)) == read(WHOLE)
    assert mistakes(f"{WHOLE}x = 1".replace("\n", "\r\n").encode(encoding))[0][0] == 29


@pytest.mark.parametrize(
    ("text", "words"),
    [
        # `!` marks the line with the mistake.
        (f"!pair = 5\n{BOT}", "unknown key 'pair': did you mean pairs?"),
        (f"!pairs = '5'\n{BOT}", "pairs must be a whole number from 1 to 500,000, not '5'"),
        (f"\n!pairs = true\n{BOT}", "not true"),
        (f"!untrusted = 'no'\n{BOT}", "true or false"),
        (f"pairs = 5\n!budget = 50\n{BOT}", "not both"),
        (f"!budget = 3\n{BOT}[bots.b]\nstrategy = 'random'", "at least 4"),
        (f"#\n!clock = 'fast'\n{BOT}", "as 10+0.5"),
        (f"#\n!clock = 10+0.5\n{BOT}", "in straight quotes"),
        (f"#\n!clock = 'none'\n{BOT}", "stall"),
        (f"#\n!seed = 1\n{BOT}", "set untrusted = false"),
        (f"#\n!fresh_decks = false\n{BOT}", "remember"),
        (f"#\n!rules = 'trio'\n{BOT}", "two sides"),
        (f"#\n!rules = 7\n{BOT}", "a preset"),
        (f"{BOT}[rules]\n!preset = 'briscola'", "unknown preset"),
        (f"{BOT}[rules]\nnapola = true\n!target = 500", "from 1 to 121"),
        (f"{BOT}[rules]\n!napola = 'yes'", "true or false"),
        (f"{BOT}[limits]\n!memory = '1G'", "did you mean memory_mib?"),
        (f"{BOT}[limits]\n!start_seconds = nan", "from 1 to"),
        (f"{BOT}!pairs = 5", "pairs belongs above the first table"),
        (f"{BOT}![bot.bo]\nrun = 'x'", "did you mean bots?"),
        (f"{BOT}![bots.ada]", "given twice"),
        (f"{BOT}!run = 'x'", "given twice"),
        (f"{BOT}![bots.ADA]\nstrategy = 'greedy'", "taken on line 1"),
        (f"{BOT}![bots.'../x']\nstrategy = 'greedy'", "cannot be a bot's name"),
        (f"{BOT}![bots.josé]", '[bots."josé"]'),
        (f"{BOT}![bots.bo]\nfolder = 'ada'", "needs either run"),
        (f"{BOT}![bots.bo]\nrun = 'x'", "needs a folder"),
        (f"{BOT}[bots.bo]\nrun = 'x'\n!folder = 'bo'", "there is no folder"),
        (f"{BOT}[bots.bo]\nrun = 'x'\n!folder = 'course.toml'", "there is no folder"),
        (f'{BOT}[bots.bo]\nrun = "x"\n!folder = "bots\\ada"', "write / in a path"),
        (f"{BOT}[bots.bo]\nfolder = 'ada'\n!Run = 'x'", "did you mean run?"),
        (f"{BOT}[bots.bo]\nfolder = 'ada'\n!run = [\n'x',\n]", "text in quotes, not a list"),
        (f"{BOT}[bots.bo]\nfolder = 'ada'\n!run = ' '", "run is empty"),
        (f'{BOT}[bots.bo]\nfolder = "ada"\n!run = "\\u0000"', "NUL"),
        (f"{BOT}[bots.bo]\nfolder = 'ada'\n!run = “x”", "straight quotes"),
        (f"{BOT}[bots.bo]\n!run = '''x\nfolder = 'ada'\n", "not closed"),
        (f"{BOT}[bots.bo]\n!run = 'x\nfolder = 'ada'\n", "not closed"),
        (f"#\n!pairs\xa0= 5\n{BOT}", "'pairs\\xa0= 5'"),
        (f"{BOT}[bots.bo]\n!strategy = 'gready'", "unknown strategy"),
        (f"{BOT}[bots.bo]\nfolder = 'ada'\n!strategy = '../b.py:B'", "inside the bot's folder"),
        (f"{BOT}[bots.bo]\nfolder = 'ada'\n!strategy = 'greedy'", "takes no folder"),
        ("[bots]\n#\n!ada = { folder = 'ada', run = 5 }", "text in quotes"),
        ("bots.ada.folder = 'ada'\n!bots.ada.run = 5", "text in quotes"),
        ("#\n![[bots]]\nrun = 'x'", "must be a table"),
        ("!", "there are no bots"),
        (f"{BOT}!build = {'[' * 5000}", "nested too deeply"),
        (f"#\n!pairs = {'9' * 5000}\n{BOT}", "digits"),
        (f"#\n!pairs = 0x{'f' * 5000}\n{BOT}", "digits"),
    ],
    ids=lambda value: ascii(value[-30:]),
)
def test_a_mistake_names_its_line(mistakes, text, words):
    [(line, message)] = mistakes(text.replace("!", ""))
    assert (line, words in message) == (text[: text.index("!")].count("\n") + 1, True), message


def test_every_mistake_is_reported_at_once_even_after_a_value_of_several_lines(mistakes):
    text = WHOLE.replace("budget", "buget").replace("= 21", "= 0").replace('"Medium"', "1")
    assert [line for line, _ in mistakes(text)] == [2, 7, 28]
    assert mistakes(WHOLE.encode("latin-1")) == [(1, "this is not UTF-8 text: save the file as UTF-8")]


def test_a_file_may_have_200_bots(read, mistakes):
    tables = [f"[bots.b{number}]\nstrategy = 'random'\n" for number in range(201)]
    assert len(read("".join(tables[:200])).entries) == 200
    assert mistakes("".join(tables)) == [(401, "a competition takes at most 200 bots")]


def test_terms_are_another_version_only_if_they_can_change_a_result(read):
    def version(top):
        return terms_version(read(f"{top}\n{BOT}"))

    same = [
        "",
        "pairs = 3",
        "budget = 9",
        "clock = '10s + 0.5'",
        "rules.target = 11",
        "limits.build_seconds = 5",
    ]
    assert len(set(map(version, same))) == 1
    trusted = "untrusted = false\n"
    different = [
        *("", "clock = 10", "rules = 'classic'", "rules.napola = true"),
        *(
            f"limits.{key} = 50"
            for key in ("memory_mib", "processes", "scratch_mib", "output_mib", "start_seconds")
        ),
        *(trusted, f"{trusted}fresh_decks = true", f"{trusted}seed = 1"),
    ]
    assert len(set(map(version, different))) == len(different)
