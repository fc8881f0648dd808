import ast
import doctest
import sys
from pathlib import Path

import pytest

import scopa.engine

DOCS = Path(__file__).parents[2] / "docs"


def test_the_example_in_the_docstring_runs():
    result = doctest.testmod(scopa.engine)
    assert result.attempted and not result.failed


@pytest.mark.parametrize("page", ["rules.md", "records.md"])
def test_the_examples_in_the_manual_run(page):
    text = (DOCS / page).read_text(encoding="utf-8").replace("```", "")
    test = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    result = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(test)
    assert result.attempted and not result.failed


def test_the_engine_imports_only_the_standard_library():
    imported = set()
    for path in Path(scopa.engine.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                imported.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module)
    outside = {name.split(".")[0] for name in imported if not name.startswith("scopa.engine")}
    assert outside and outside <= sys.stdlib_module_names
