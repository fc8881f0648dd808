from tests.harness import ROOT


def test_the_readme_lists_every_page_of_the_manual():
    table = (ROOT / "README.md").read_text().partition("## Manual")[2]
    pages = [page.relative_to(ROOT).as_posix() for page in (ROOT / "docs").rglob("*.md")]
    assert pages and [page for page in pages if f"]({page})" not in table] == []
