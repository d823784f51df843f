"""Run the manual: each page's bash and python blocks, in order, in an empty folder.

A yaml, csv or text block whose first line is a comment holding a path is first written to that
path. Blocks fenced as sh are installs, cluster jobs and long runs, and are left out.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


RUNNABLE = [page for page in PAGES if {"bash", "python"} & {kind for kind, _ in blocks(page)}]


@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: page.name)
def test_the_commands_and_code_run(page, monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "agg")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    names = {}
    for kind, text in blocks(page):
        if kind == "bash":
            done = subprocess.run(["bash", "-ec", text], capture_output=True, text=True)
            assert done.returncode == 0, text + done.stderr
        elif kind == "python":
            exec(text, names)
        elif kind != "sh" and (named := re.match(r"# (\S+\.\w+)\n", text)):
            Path(named[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(named[1]).write_text(text, "utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
