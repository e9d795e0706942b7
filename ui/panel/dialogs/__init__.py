"""The sheets that come up over the panel."""

from mark1.ui.panel.dialogs.asking import NameDialog, QuestionDialog
from mark1.ui.panel.dialogs.chooser import Chooser
from mark1.ui.panel.dialogs.sheet import Dialog
from mark1.ui.panel.model.bench import Bench
from mark1.ui.panel.model.prompts import NameWanted, Prompt, Question


def dialog_for(bench: Bench, prompt: Prompt) -> Dialog:
    if isinstance(prompt, Question):
        return QuestionDialog(bench, prompt)
    return NameDialog(bench, prompt) if isinstance(prompt, NameWanted) else Chooser(bench, prompt)
