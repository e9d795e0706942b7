"""Two pages to read: the keys, and what is documented and what is assumed."""

from dataclasses import asdict

from mark1.settings import Settings
from mark1.ui.panel.dialogs.sheet import Dialog, buttons
from mark1.ui.panel.kit import Area, Bay, Label, Pen, Widget, theme
from mark1.ui.panel.words import section, words


class KeysPage(Dialog):
    def __init__(self, view_name: str) -> None:
        self.entries = section(f"{view_name}.keys") | section("keys.everywhere")

    def layout(self, area: Area) -> list[Widget]:
        down = -(-len(self.entries) // 2)
        bay = Bay(area.centred(760, 92 + 23 * down), words("keys.title"))
        inner = bay.inner.inset(14, 4)
        widgets = [bay, *buttons(inner.cut_bottom(28, gap=6), {words("ask.close"): self.close})]
        rows = [row for half in inner.columns(1, 1, gap=20) for row in half.rows(*[1] * down)]
        for (key, meaning), row in zip(self.entries.items(), rows, strict=False):
            widgets += [
                Label(row.cut_left(104, gap=10), key, bold=True, align="right"),
                Label(row, meaning),
            ]
        return widgets


class FactsPage(Dialog):
    def layout(self, area: Area) -> list[Widget]:
        bay = Bay(area.centred(960, 560), words("facts.title"))
        inner = bay.inner.inset(14, 4)
        foot = inner.cut_bottom(44, gap=6)
        grades = ("primary", "secondary", "assumed")
        columns = zip(inner.columns(1, 1, 1, gap=10), grades, strict=True)
        return [
            bay,
            *(Column(place, grade) for place, grade in columns),
            *buttons(foot.cut_right(96).inset(0, 8), {words("ask.close"): self.close}),
            Label(foot, words("facts.sources"), theme.SMALL, faint=True, wrap=True),
        ]


class Column(Widget):
    """The facts of one grade. Their numbers come from the table of settings."""

    def __init__(self, area: Area, grade: str) -> None:
        super().__init__(area)
        inner = area.inset(12, 8)
        self.grade, self._heading, self._body = grade, inner.cut_top(22, gap=6).rect, inner.rect

    def paint(self, pen: Pen) -> None:
        pen.well(self.rect, theme.IVORY)
        pen.text(words(f"facts.{self.grade}_title"), self._heading, 13, bold=True)
        pen.paragraph(words(f"facts.{self.grade}", **asdict(Settings())).strip(), self._body, 12.5)
