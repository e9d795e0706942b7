import re
import shlex
from pathlib import Path

PAGE = (Path(__file__).parents[2] / "docs/laboratory.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)


def test_each_command_prints_what_the_page_shows(cli):
    sessions = "".join(blocks("console")).replace("\\\n", "").split("$ mark1 ")[1:]
    assert len(sessions) >= 6
    for session in sessions:
        command, *shown = session.splitlines()
        finished = cli(*shlex.split(command))
        assert finished.status == 0, finished.err
        printed = [line.split() for line in finished.out.splitlines()]
        assert [line for line in shown if line.split() not in [*printed, []]] == []
    figures = re.findall(r"^!\[(\S+)\.png", PAGE, re.MULTILINE)
    assert figures
    assert all(Path(f"{stem}.{kind}").exists() for stem in figures for kind in ("png", "pdf"))


def test_the_python_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    [example] = blocks("python")
    exec(example, names := {})
    assert names["gain"].low > 0
    assert Path("bars.pdf").read_bytes().startswith(b"%PDF")
