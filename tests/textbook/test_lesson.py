"""What the lesson claims beyond its printed examples, which tests/test_docs.py runs."""

import re
from pathlib import Path

from mark1.ui.panel.words import FILE

LESSON = (Path(__file__).parents[2] / "docs/lesson.md").read_text(encoding="utf-8")


def test_a_linear_machine_reads_digits_far_better_on_the_same_a_units(cli):
    options = "--inputs", "a-units", "--methods", "linear-machine", "--json"
    linear_machine, mark_1 = cli("compare", "digits", *options).json
    assert linear_machine["test_accuracy"] > mark_1["test_accuracy"] + 0.2


def test_the_lesson_names_buttons_that_the_panel_has():
    directions = " ".join(re.findall(r"\*On the panel:\*.*?\n\n", LESSON, re.S))
    named = set(re.findall(r"\*\*(.+?)\*\*", directions))
    assert len(named) > 8
    assert named <= set(re.findall(r' = "(.+)"', FILE.read_text(encoding="utf-8")))
