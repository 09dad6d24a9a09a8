"""The manual's links resolve, its commands parse, and its guides give the output that they show."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from itertools import takewhile
from pathlib import Path

import pytest
import typer.main
from markdown_it import MarkdownIt

from asrun.cli.app import app
from asrun.settings.file import read_settings

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
CLI = typer.main.get_command(app)
PAGES = [ROOT / "README.md", ROOT / "examples/README.md", *sorted(DOCS.rglob("*.md"))]


def each(*pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.relative_to(ROOT).as_posix())


def blocks(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def spans(page):
    return [span for block in blocks(page) for span in block.children or ()]


def fenced(page, *languages):
    return [block.content for block in blocks(page) if block.type == "fence" and block.info in languages]


def links(page):
    """The file and the anchor of each relative link and picture."""
    for span in spans(page):
        if (address := span.attrGet("href") or span.attrGet("src")) and "://" not in address:
            path, _, anchor = address.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    """As GitHub makes them from the headings."""
    found = blocks(page)
    headings = [found[index + 1].content for index, block in enumerate(found) if block.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def commands(page):
    """The arguments of each asrun command in a block, and of each in the text that has any."""
    lines = [line for code in fenced(page, "", "sh", "console") for line in code.splitlines()]
    quoted = [span.content for span in spans(page) if span.type == "code_inline"]
    for line in [*lines, *(code for code in quoted if not re.search(r"[A-Z]{3}", code))]:
        if match := re.search(r"(?:^|^\$ |\| |bin/|KEY=\S+ )asrun (.+)", line):
            words = shlex.split(match[1], comments=True)
            yield list(takewhile(lambda word: word not in ("<", ">", "|", "&&"), words)), line in lines


@each(*PAGES, ROOT / "CHANGELOG.md")
def test_links_resolve(page):
    broken = [
        (path, anchor) for path, anchor in links(page) if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert not broken


@each(*PAGES)
def test_no_table_row_is_shown_as_text(page):
    assert not [span.content for span in spans(page) if span.type == "text" and span.content.startswith("| ")]


def test_every_page_and_picture_is_linked_to():
    linked = {path for page in PAGES for path, _ in links(page) if path != page}
    assert not {path for path in DOCS.rglob("*") if path.suffix in (".md", ".png", ".svg")} - linked


@each(*PAGES)
def test_commands_parse(page):
    for words, is_whole in commands(page):
        command = CLI
        while words and hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        if is_whole:
            command.make_context("asrun", words)
        else:  # A sentence may leave out the arguments.
            flags = {flag for option in command.params for flag in (*option.opts, *option.secondary_opts)}
            assert {word for word in words if word.startswith("--")} <= flags | {"--help"}


@each(*(page for page in PAGES if "```toml" in page.read_text(encoding="utf-8")))
def test_settings_are_valid(page, tmp_path):
    for code in fenced(page, "toml"):
        (path := tmp_path / "asrun.toml").write_text(code, encoding="utf-8")
        assert read_settings(path).values


@pytest.fixture
def clone(tmp_path, monkeypatch):
    """The working folder, with the example in it."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.models
@pytest.mark.skipif(sys.platform == "win32", reason="the guides use a POSIX shell")
@each(*(DOCS / f"{job}.md" for job in ("transcribe", "subtitle", "monitor", "archive")))
def test_a_guide_gives_the_output_that_it_shows(page, clone):
    """A guide may leave lines out, and … stands for any text.

    Fractions of a second differ between processors, and so does the guess at the made-up island's name.
    """
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    steps = re.split(r"^\$ ", "".join(fenced(page, "console")), flags=re.MULTILINE)[1:]
    assert steps
    for command, *shown in map(str.splitlines, steps):
        done = subprocess.run(command, shell=True, env=environment, capture_output=True, encoding="utf-8")
        output = done.stdout + done.stderr
        assert done.returncode == 0, f"{command}\n{output}"
        for line in shown:
            pattern = ".*".join(map(re.escape, re.split(r"…|Lighton|(?<=\d[,.])\d+", line)))
            assert re.search(f"^{pattern}$", output, re.MULTILINE), f"{command}\n{output}"


@pytest.mark.models
def test_the_python_guide_gives_the_output_that_it_shows(clone):
    session = "\n".join(fenced(DOCS / "python.md", "pycon"))
    guide = doctest.DocTestParser().get_doctest(session, {}, "python.md", None, 0)
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(guide)
    assert result.attempted and not result.failed
