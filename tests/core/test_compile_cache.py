"""The first run on a machine, and runs after the source or the cache has changed."""

import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from u1pymc.inputs.library import SHIPPED
from u1pymc.sources import ROOT

# A small compiled function, with a constant from a module that Numba knows nothing of.
FORMULA = """
from u1pymc.lanes.cache import compiled
from u1pymc.physics.constant import VALUE

@compiled
def value():
    return VALUE
"""
CALL = """
from u1pymc.model.formula import value
print(value(), sum(value.stats.cache_hits.values()))
"""
EDIT = "open('u1pymc/physics/constant.py', 'w').write('VALUE = 22')"
HASH = "from u1pymc.results.identity import code_digest; print(code_digest())"


@pytest.fixture(autouse=True)
def copy(tmp_path, monkeypatch):
    """Give processes a copy of the package, and a cache of their own."""
    shutil.copytree(ROOT, "u1pymc", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("conf", "models"):
        shutil.copytree(SHIPPED / name, name)
    Path("u1pymc/model/formula.py").write_text(FORMULA)
    Path("u1pymc/physics/constant.py").write_text("VALUE = 1")
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))


def start(*arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, *arguments], **pipes, **options)


def python(*lines, **options):
    out, err = start("-c", "\n".join(lines), **options).communicate(timeout=300)
    assert "Traceback" not in err, err
    return out.split(), err


def run(*arguments):
    return start("-m", "u1pymc", "model=Aprime", *arguments)


def test_a_kill_or_ctrl_c_while_compiling_does_not_hold_up_later_runs():
    for stop, status, said in ((signal.SIGINT, 130, 1), (signal.SIGKILL, -9, 0)):
        kept = len(list(Path().rglob("*.nbc")))
        with run() as first:
            while first.poll() is None and len(list(Path().rglob("*.nbc"))) == kept:
                time.sleep(0.01)
            time.sleep(0.1)
            first.send_signal(stop)
            lines = [line for line in first.stderr if not line.startswith("Compiling")]
        assert (first.returncode, len(lines)) == (status, said), lines
    assert not list(Path().rglob("*.nc"))
    racing = [run("force=true"), run("force=true")]
    summaries = [process.communicate(timeout=300)[0] for process in racing]
    assert summaries[0] == summaries[1] and "log Z = -15.8" in summaries[0]
    assert run("seed=1").communicate(timeout=300)[1] == ""


def test_a_home_that_cannot_be_written(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    for name in ("NUMBA_CACHE_DIR", "XDG_CACHE_HOME", "PYTENSOR_FLAGS"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(tmp_path / "file"))
    out, err = run().communicate(timeout=300)
    assert "log Z = -15.8" in out, err
    assert err.count("Set NUMBA_CACHE_DIR") == 1
    assert not list(Path().rglob("*.nb[ci]"))


@pytest.mark.parametrize(("cache", "hits"), [("cache", "1"), (os.devnull, "0")])
def test_an_edit_of_any_module_is_compiled(monkeypatch, cache, hits):
    monkeypatch.setenv("NUMBA_CACHE_DIR", cache)
    assert [python(CALL)[0], python(CALL)[0]] == [["1", "0"], ["1", hits]]
    assert python(EDIT)[0] + python(CALL)[0] == ["22", "0"]


@pytest.mark.parametrize(
    ("loaded", "value"), [("u1pymc.results.identity", "22"), ("u1pymc.physics.constant", "1")]
)
def test_an_edit_under_a_living_process_misleads_no_other(loaded, value):
    note = "from u1pymc.progress import note_edits; note_edits()"
    (old, found, _, during), err = python(f"import {loaded}", HASH, EDIT, CALL, note, HASH)
    (after, _, new), _ = python(CALL, HASH)
    assert (found, after, "Restart Python" in err) == (value, "22", value == "1")
    assert old != new and during != old and (during == new) == (value == "22")
    Path("u1pymc/physics/constant.py").write_text("VALUE = 1")
    assert python(CALL, HASH)[0][::2] == ["1", old]


@pytest.mark.parametrize(
    ("file", "old", "new", "is_kept"),
    [
        ("theory/leptons.py", "(SINGLET, DOUBLET,", "(DOUBLET, SINGLET,", False),
        ("inputs/fields.py", "must be a whole number", "has to be an integer", True),
        ("launch/jobs.py", "sleep(0.5)", "sleep(1)", True),
    ],
)
def test_which_edits_outdate_a_result(file, old, new, is_kept):
    before, path = python(HASH), Path("u1pymc", file)
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")
    assert (python(HASH) == before) == is_kept


@pytest.mark.parametrize(
    "damage",
    [lambda x: x[: len(x) // 2], lambda x: x[:-500] + bytes(100) + x[-400:]],
    ids=["truncated", "overwritten"],
)
def test_a_damaged_cache_is_replaced(damage):
    sound = python(CALL, HASH)
    for path in Path("cache").rglob("*.*"):
        path.write_bytes(damage(path.read_bytes()))
    assert python(CALL, HASH) == sound
    assert python(CALL)[0] == ["1", "1"]


def test_a_cache_with_no_room():
    out, err = python(CALL, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99)))
    assert (out, err.count("\n"), "Set NUMBA_CACHE_DIR" in err) == (["1", "0"], 1, True)
    assert not list(Path("cache").rglob("*.*"))


def test_ctrl_c_in_python_waits_for_the_compiler():
    out, _ = python(
        "import signal, numba.core.event as event",
        "from u1pymc.model.formula import value",
        "class Press(event.Listener):",
        "    def on_start(self, event): signal.raise_signal(signal.SIGINT)",
        "    def on_end(self, event): pass",
        "event.register('numba:compile', Press())",
        "try: value()",
        "except KeyboardInterrupt: print(len(value.signatures), value())",
    )
    assert out == ["1", "1"]
