"""The lesson's examples and answers, and those of the reference page, run as they are printed."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

from mark1.ui.panel.words import FILE

DOCS = Path(__file__).parents[2] / "docs"
PAGES = ["lesson.md", "textbook.md"]


def page(name):
    return (DOCS / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("name", PAGES)
def test_the_python_prints_what_the_page_says(name):
    examples = doctest.DocTestParser().get_doctest(page(name), {}, name, name, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted > 5
    assert not failed


@pytest.mark.parametrize(
    "command", [line for name in PAGES for line in re.findall(r"^mark1 (.+)", page(name), re.M)]
)
def test_the_commands_run(cli, command):
    finished = cli(*shlex.split(command))
    assert finished.status == 0
    assert "Mark I (1960)" in finished.out


def test_a_linear_machine_reads_digits_far_better_on_the_same_a_units(cli):
    options = "--inputs", "a-units", "--methods", "linear-machine", "--json"
    linear_machine, mark_1 = cli("compare", "digits", *options).json
    assert linear_machine["test_accuracy"] > mark_1["test_accuracy"] + 0.2


def test_the_lesson_names_buttons_that_the_panel_has():
    directions = " ".join(re.findall(r"\*On the panel:\*.*?\n\n", page("lesson.md"), re.S))
    named = set(re.findall(r"\*\*(.+?)\*\*", directions))
    assert len(named) > 8
    assert named <= set(re.findall(r' = "(.+)"', FILE.read_text(encoding="utf-8")))
