"""The first run on a machine."""

import os
import subprocess
import sys
import time

import pytest


@pytest.fixture
def start(tmp_path):
    def process(*arguments):
        return subprocess.Popen(
            [sys.executable, "-m", "u1pymc", "model=Aprime", *arguments],
            cwd=tmp_path,
            env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    return process


def test_a_kill_while_compiling_does_not_hold_up_later_runs(start, tmp_path):
    with start() as first:
        assert first.stderr.readline().startswith("Compiling")
        while first.poll() is None and not list(tmp_path.rglob("*.nbi")):
            time.sleep(0.01)
        first.kill()
    assert not list(tmp_path.rglob("*.nc"))
    racing = [start("force=true"), start("force=true")]
    summaries = [process.communicate(timeout=300)[0] for process in racing]
    assert summaries[0] == summaries[1] and "log Z = -15.8" in summaries[0]
    assert "Compiling" not in start("seed=1").communicate(timeout=300)[1]
