import os
import re
import shlex
import subprocess
import sys

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from asrun.cli.app import app
from asrun.cli.examples import EXAMPLES
from asrun.formats.result import to_json
from tests.formats.samples import BULLETIN


def commands(command, name=""):
    yield name, command
    for child, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{name} {child}".strip())


COMMANDS = dict(commands(get_command(app)))


def shown(name):
    run = CliRunner().invoke(app, [*name.split(), "--help"])
    assert run.exit_code == 0
    return run.stdout


def section(text, heading):
    return re.search(rf"^{heading}:\n(.*?)(?:\n\n|\Z)", text, re.MULTILINE | re.DOTALL)[1]


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_shows_examples_that_parse(name):
    lines = re.findall(r"^  asrun (.*)", section(shown(name), "Examples"), re.MULTILINE)
    assert lines
    for line in lines:
        assert line.startswith(name)
        owner = max((one for one in COMMANDS if f"{line} ".startswith(f"{one} ")), key=len)
        COMMANDS[owner].make_context(owner, shlex.split(line.removeprefix(owner)))


def test_no_example_is_left_from_a_command_that_is_gone():
    assert EXAMPLES.keys() == COMMANDS.keys()


@pytest.mark.parametrize("name", [name for name, command in COMMANDS.items() if not hasattr(command, "commands")])
def test_every_option_is_listed_once_under_a_heading(name):
    text = shown(name)
    listed = re.findall(r"^  (?:-\w, )?(--[\w-]+)", text, re.MULTILINE)
    options = [one for one in COMMANDS[name].params if one.param_type_name == "option" and not one.hidden]
    wanted = [next(flag for flag in one.opts if flag.startswith("--")) for one in options]
    assert sorted(listed) == sorted([*wanted, "--help"])
    assert "\nOptions:" not in text


def test_a_flag_is_grouped_by_what_it_means_in_its_command():
    assert "--music" in section(shown("transcribe"), "Music")
    assert "--music" in section(shown("search"), "Filters")
    assert "--workers" in section(shown("serve"), "Server")


def test_help_imports_no_heavy_library():
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "asrun", "transcribe", "--help"], capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "scipy", "onnxruntime", "av", "huggingface_hub", "asrun.settings.file"}


@pytest.mark.parametrize("line", ["search harbour .", "export news.json", "report .", "models list"])
def test_commands_that_read_no_sound_import_no_decoder(tmp_path, line):
    (tmp_path / "news.json").write_bytes(to_json(BULLETIN).encode())
    command = [sys.executable, "-X", "importtime", "-m", "asrun", *line.split()]
    cache = {"XDG_CACHE_HOME": str(tmp_path / ".cache")}
    run = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, env=os.environ | cache)
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert run.returncode == 0 or "holds no station" in run.stderr
    assert not imported & {"numpy", "av", "onnxruntime"}
