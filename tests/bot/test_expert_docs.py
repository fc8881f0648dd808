import re
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "bot-kit.md"


def test_the_examples_of_the_bot_kit_run(capsys):
    examples = re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    names = {}
    for example in examples:
        exec(example, names)
    printed = capsys.readouterr().out
    assert "of 40 matches" in printed
    assert "points in this deal" in printed
    assert {"player_0 -1.0", "player_0 1.0"} & set(printed.splitlines())
    assert names["game"].observation_space("player_0")["observation"].shape == (8 * 40 + 4 * 2 + 1,)
