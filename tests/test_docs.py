"""The manual's links lead somewhere, its messages are the real ones, and its examples print what it shows."""

import ast
import re
import shlex
import shutil
from pathlib import Path

import pytest

from tests.support.processes import run_module

ROOT = Path(__file__).parent.parent
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]


def prose_of(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text("utf-8"))


def anchors_in(page):
    headings = re.findall(r"(?m)^#+ (.+)", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_each_link_leads_to_a_file_and_a_heading():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!https?:)(.+?)\)", prose_of(page))]
    broken = []
    for page, link in links:
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors_in(target)):
            broken.append(f"{page.name}: {link}")
    assert links
    assert broken == []


def test_the_readme_lists_every_page():
    listed = re.findall(r"(?m)^\| \[.+\]\(docs/(.+)\)", prose_of(ROOT / "README.md"))
    assert sorted(listed) == sorted(page.name for page in DOCS.iterdir())


@pytest.mark.tf2_only  # Python 3.7 parses strings into other nodes.
def test_the_messages_in_troubleshooting_are_in_the_package():
    trees = [ast.parse(file.read_bytes()) for file in (ROOT / "tf1compat").rglob("*.py")]
    strings = "\n".join(str(node.value) for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant))
    quotes = re.findall(r"(?m)^> (`+)(.+)\1$", prose_of(DOCS / "troubleshooting.md"))
    # The first two are put together from several strings, and the last is TensorFlow's.
    known = ["other values than on", "other numbers than on", "module 'tensorflow' has no attribute"]
    messages = [message for _, message in quotes if not any(words in message for words in known)]
    assert messages
    assert [part for message in messages for part in message.split("...") if part.strip() not in strings] == []


def without_errors(report):
    """Drop the rounding errors from a report of `verify`, and with them the widths of its columns."""
    return re.sub(r" +", " ", re.sub(r" \(\de-\d+\)", "", report))


@pytest.mark.tf2_only
@pytest.mark.slow
@pytest.mark.parametrize(
    ("page", "scripts", "command", "status"),
    [
        ("running.md", ["train.py"], "tf1compat run train.py", 0),
        ("running.md", ["train.py", "stream.py"], "tf1compat check train.py stream.py", 1),
        ("python-and-numpy.md", ["vocabulary.py"], "tf1compat run vocabulary.py", 0),
        ("keras-and-contrib.md", ["layers.py"], "tf1compat run layers.py", 0),
        ("custom-gradients.md", ["rounding.py"], "python rounding.py", 0),
        ("checking-numbers.md", [], "tf1compat verify legacy_examples/binarised_net.py", 0),
    ],
)
def test_an_example_prints_what_its_page_shows(page, scripts, command, status, tmp_path):
    text = (DOCS / page).read_text("utf-8")
    shutil.copytree(ROOT / "legacy_examples", tmp_path / "legacy_examples")
    for name, code in zip(scripts, re.findall(r"(?s)```python\n(.*?)```", text)):
        (tmp_path / name).write_text(code, "utf-8")
    shown = re.search(rf"(?s)\$ {re.escape(command)}\n(.+?)```", text).group(1)

    module, *arguments = shlex.split(command)
    if module == "python":
        module = Path(arguments.pop(0)).stem
    finished = run_module(module, *arguments, cwd=tmp_path)
    printed = without_errors(finished.stdout + finished.stderr).splitlines()
    assert finished.status == status, finished.stderr
    assert [line for line in without_errors(shown).splitlines() if line not in printed] == []
