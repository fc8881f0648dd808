import subprocess
import sys

import pytest

from scopa.bot import Greedy, Random, StrategyError, load_strategy, strategy_name
from scopa.bot.loading import check_class_is_named
from scopa.engine import Match

CHOOSE = "    def choose(self, view): return view.legal_moves[0]\n"


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))

    def write(text, name="mine.py"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.mark.parametrize(("spec", "kind"), [("random", Random), (" Easy ", Random), ("MEDIUM", Greedy)])
def test_built_in_names_and_levels(spec, kind):
    assert type(load_strategy(spec)()) is kind


def test_a_seed_makes_a_built_in_repeatable():
    views = [(match := Match.start(seed=seed)).view(match.to_move) for seed in range(30)]
    one, same, other = (
        [load_strategy("random", seed)().choose(view) for view in views] for seed in (1, 1, 2)
    )
    assert one == same != other


def test_a_class_gets_the_seed_only_if_it_takes_one(write):
    path = write(
        f"class Plain:\n{CHOOSE}class Seeded(Plain):\n    def __init__(self, seed=5): self.seed = seed\n"
    )
    assert vars(load_strategy(f"{path}:Plain", 3)()) == {}
    assert [load_strategy(f"{path}:Seeded", seed)().seed for seed in (0, None)] == [0, 5]


def test_a_file_may_have_any_name_a_bom_dataclasses_and_neighbours(write):
    write("WEIGHT = 4", "weights_beside_the_bot.py")
    text = (
        "\ufefffrom __future__ import annotations\r\nimport dataclasses, random, weights_beside_the_bot\r\n"
        "@dataclasses.dataclass\r\nclass Bot:\r\n"
        f"    weight: int = random.choice([weights_beside_the_bot.WEIGHT])\r\n{CHOOSE}"
    )
    assert load_strategy(f"{write(text, 'random.py')}:Bot")().weight == 4


@pytest.mark.parametrize(
    ("text", "name", "cause"),
    [
        (f"class Bot:\n{CHOOSE}", "Bott", "mine.py has no class Bott: it has Bot"),
        (f"class Bot:\n{CHOOSE}", "", "name the class too"),
        ("class Bot: pass", "Bot", r"has no method choose\(view\)"),
        ("class Bot:\n    async def choose(self, view): pass", "Bot", "not an async one"),
        (f"class Bot:\n    def __init__(self, depth): pass\n{CHOOSE}", "Bot", "no arguments but seed.*depth"),
        (
            f"class Bot:\n    def supports_rules(self, rules): pass\n{CHOOSE}",
            "Bot",
            "must be a @staticmethod",
        ),
        ("\nclass Bot(", "Bot", r"SyntaxError.*\(mine.py, line 2\)"),
        ("import no_such_module", "Bot", r"ModuleNotFoundError.*\(mine.py, line 1\)"),
        ("raise SystemExit", "Bot", "cannot load mine.py: SystemExit"),
    ],
)
def test_a_bad_file_is_explained(write, text, name, cause):
    with pytest.raises(StrategyError, match=cause):
        load_strategy(f"{write(text)}:{name}")


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("gredy", "choose from random, greedy"),
        ("bot.py", "name the class"),
        ("gone.py:Bot", "no Python file"),
    ],
)
def test_a_bad_name_is_explained(spec, cause):
    with pytest.raises(StrategyError, match=cause):
        strategy_name(spec)


def test_a_mistyped_class_is_caught_without_running_its_file(write):
    path = write(f"raise SystemExit\nclass Table: pass\nclass Bot:\n{CHOOSE}class Better(Bot): pass")
    with pytest.raises(StrategyError, match=r"has no class Bott: it has Bot, Better$"):
        check_class_is_named(f"{path}:Bott")
    path.write_text(path.read_text(), encoding="utf-16")
    with pytest.raises(StrategyError, match=r"cannot load mine\.py"):
        check_class_is_named(f"{path}:Bot")


def test_checking_a_name_loads_nothing_heavy(write):
    spec = f"{write('raise SystemExit(1)')}:Bot"
    code = f"import sys, scopa.bot; scopa.bot.strategy_name({spec!r})"
    code += "; print({'grpc', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
