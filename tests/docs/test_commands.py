"""Parses each command line of the manual with the program that it calls."""

import re
import shlex
import subprocess
import sys
import tomllib
from functools import cache
from itertools import pairwise
from pathlib import Path

import click
import pytest

import benchmarks.__main__
from coir import EngineSystem
from coir.cli import main as coir_command
from tests.docs.blocks import ROOT, blocks_of

TEMPLATES = ROOT / "systems" / "coir" / "cli" / "templates"
OF_THE_SHELL = re.compile(r"cd \S+|source \S+/bin/activate|export \w+=\S+|python3 -m venv \S+")


def commands_in(block):
    lines = block.text.replace("\\\n", " ").splitlines()
    if block.language == "text":
        lines = [line.removeprefix("$ ") for line in lines if line.startswith("$ ")]
    commands = (shlex.split(part, comments=True) for line in lines for part in line.split(" && "))
    return [words for words in commands if words]


def check(words):
    while re.fullmatch(r"[A-Z_]+=.*", words[0]):
        words = words[1:]
    words = [word for word in words if not re.fullmatch(r"\[[A-Z]+\]", word)]
    match [words[0].removeprefix(".venv/bin/"), *words[1:]]:
        case ["coir", name, *arguments]:
            check_coir(name, arguments)
        case ["python", "-m", "benchmarks", *arguments]:
            benchmarks.__main__._selected(
                benchmarks.__main__.main.make_context("", arguments).params["names"]
            )
        case ["python", "-m", module, *arguments]:
            assert {word for word in arguments if word.startswith("-")} <= options_of(module)
        case ["python" | "pytest", *paths]:
            assert [path for path in paths if not (ROOT / path).exists()] == []
        case ["make", target]:
            assert f"\n{target}:" in f"\n{(ROOT / 'Makefile').read_text('utf-8')}"
        case ["pip", "install", *arguments]:
            wanted = {
                extra
                for extras in re.findall(r"\[(.+?)\]", " ".join(arguments))
                for extra in extras.split(",")
            }
            assert wanted <= extras_of(TEMPLATES / "game" if "--editable" in arguments else ROOT)
        case _:
            assert OF_THE_SHELL.fullmatch(" ".join(words)), f"nothing checks {words[0]}"


def check_coir(name, arguments):
    """Files and folders that the command insists on are made in the current folder."""
    command = coir_command.commands[name]
    for word in arguments:
        if re.fullmatch(r"[\w/]+\.[a-z]+", word):
            Path(word).parent.mkdir(parents=True, exist_ok=True)
            Path(word).touch()
        elif name != "new" and (word in ("my_game", "example") or (ROOT / word).is_dir()):
            Path(word).mkdir(parents=True, exist_ok=True)
    command.make_context(name, list(arguments))
    for option, setting in pairwise(arguments):
        if option == "--set":
            key, _, value = setting.partition("=")
            variables_of(ROOT if name == "demo" else None)[key].declaration.parse(key, value)


@cache
def variables_of(game):
    with EngineSystem(game, render=False, repeatable=True) as engine:
        return {key: engine.variables.describe(key) for key in engine.variables}


@cache
def options_of(module):
    done = subprocess.run([sys.executable, "-m", module, "--help"], cwd=ROOT, capture_output=True, check=True)
    return set(re.findall(r"--?[\w-]+", done.stdout.decode()))


def extras_of(project):
    [file] = project.glob("pyproject.toml*")
    return set(tomllib.loads(file.read_text("utf-8"))["project"]["optional-dependencies"])


@pytest.mark.parametrize("block", [block for block in blocks_of("sh", "text") if commands_in(block)], ids=str)
def test_the_commands_are_understood(block, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for words in commands_in(block):
        check(words)


@pytest.mark.parametrize(
    "line",
    ["coir rnu", "coir run --fames 3", "coir run --set app.titel=a", "make tset", "pip install .[no]", "ls"],
)
def test_a_wrong_command_is_noticed(line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises((AssertionError, KeyError, click.UsageError)):
        check(line.split())
