import os
import re
import subprocess
from pathlib import Path

from tests.harness import ROOT, SCOPA


def test_the_tutorial_goes_from_an_empty_file_to_a_rating_and_prints_what_it_says(tmp_path):
    environment = {**os.environ, "PATH": f"{Path(SCOPA).parent}{os.pathsep}{os.environ['PATH']}"}
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / "docs" / "first-bot.md").read_text(), re.S | re.M)
    assert [kind for kind, _ in blocks] == ["python", "sh", "text"] * 2
    for (_, code), (_, command), (_, shown) in zip(blocks[::3], blocks[1::3], blocks[2::3], strict=True):
        with (tmp_path / "mybot.py").open("a") as file:
            print(code, file=file)
        done = subprocess.run(
            command, shell=True, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert (done.returncode, done.stdout) == (0, shown), done.stderr
    assert "Counter" in (tmp_path / "report.html").read_text()
