import errno
import shutil
from pathlib import Path

import numpy as np
import pytest

import u1pymc
from u1pymc.errors import InputError
from u1pymc.scans import plan
from u1pymc.scans.reading import charges_of

SCAN = ["model=HG", "scan.n_max=6", "output=scan.nc"]
pytestmark = pytest.mark.usefixtures("landscape")


def scan(*overrides):
    return u1pymc.scan(overrides=[*SCAN, *overrides])


def stop_after(landscape, count, action):
    def before():
        if len(landscape.calls) >= count:
            landscape.before = lambda: None
            action()

    landscape.before = before


def interrupt():
    raise KeyboardInterrupt


def test_effort_goes_where_it_matters(landscape):
    result = scan()
    truth = np.array([landscape.truth(charges) for charges in charges_of(result)])
    assert (result["pass"][truth > truth.max() - 10] != "coarse").all()
    assert (result["pass"][truth < truth.max() - 14] == "coarse").all()
    assert (result.sortby("log_evidence")["pass"][-20:] == "precise").all()
    assert 20 <= (result["pass"] == "precise").sum() < 80
    assert len(set(landscape.calls)) == len(landscape.calls)
    assert [path.name for path in Path().iterdir()] == ["scan.nc"]


def test_luck_leaves_no_trace_in_the_top_twenty_or_the_sum(landscape):
    landscape.truth = lambda charges: 0.0
    summed = u1pymc.scans.total(scan(), ["prior.charges=uniform", "prior.n_max=6"])
    assert abs(summed.log_evidence) < 3 * summed.log_evidence_error < 0.01


def test_an_interrupted_scan_resumes_to_the_same_result(landscape, cli):
    whole = scan("output=whole.nc")
    calls = len(landscape.calls)
    stop_after(landscape, calls + 800, interrupt)
    assert cli("scan", *SCAN).status == 130
    assert not Path("scan.nc").exists()
    (journal,) = Path("scan.nc.parts").iterdir()
    journal.write_bytes(journal.read_bytes()[:-9])
    journal.with_name("shard-0-of-1-empty.jsonl").touch()
    assert scan("sampler.cores=3").equals(whole)
    assert len(landscape.calls) < 2 * calls + 50
    assert not Path("scan.nc.parts").exists()


def test_shards_merge_to_the_same_result(landscape):
    whole = scan("output=whole.nc")
    for shard in (2, 0, 1):
        assert scan("scan.shards=3", f"scan.shard={shard}") is None
    landscape.calls.clear()
    assert scan("scan.shards=3").equals(whole)
    assert {level for level, _ in landscape.calls} == {2}


def test_a_shard_of_another_problem_is_refused():
    scan("scan.shards=2", "scan.shard=0")
    scan("scan.shards=2", "scan.shard=1", "seed=7", "output=other.nc")
    shutil.copytree("other.nc.parts", "scan.nc.parts", dirs_exist_ok=True)
    with pytest.raises(InputError, match=r"shard-1-of-2.* different scan \(seed=7\)"):
        scan()
    assert scan("force=true").equals(scan("output=whole.nc"))


def test_more_shards_than_assignments():
    scan("scan.n_max=1", "scan.shards=9", "scan.shard=8")
    assert scan("scan.n_max=1").sizes["assignment"] == 6


def test_a_merge_does_not_take_on_a_scan_too_large(monkeypatch):
    monkeypatch.setattr(plan, "MOST_PER_SHARD", 400)
    with pytest.raises(InputError, match="756 assignments"):
        scan("scan.shards=2")
    scan("scan.shards=2", "scan.shard=0")
    assert scan("scan.shards=2").sizes["assignment"] == 756


def test_a_finished_scan_is_reused_and_never_replaced_by_another(landscape, cli):
    first = scan()
    landscape.calls.clear()
    assert scan().equals(first)
    assert "λ = 1" in cli("scan", *SCAN, "prior.lambda=1").out
    with pytest.raises(InputError, match=r"different result \(scan.n_max=6\)"):
        scan("scan.n_max=2")
    assert cli("model=Aprime", "output=scan.nc").status == 2
    assert not landscape.calls
    assert u1pymc.load("scan.nc").equals(first)
    assert scan("scan.n_max=2", "force=true").sizes["assignment"] == 30


def test_an_identical_scan_that_finishes_first_does_no_harm(landscape):
    others = []
    stop_after(landscape, 100, lambda: others.append(scan()))
    assert scan("sampler.cores=1").equals(others[0])
    assert [path.name for path in Path().iterdir()] == ["scan.nc"]


def test_an_output_taken_meanwhile_is_left_alone(landscape):
    stop_after(landscape, 100, lambda: Path("scan.nc").write_text("notes"))
    with pytest.raises(InputError, match="saved as HG-scan-"):
        scan()
    assert Path("scan.nc").read_text() == "notes"


def test_a_full_disk_loses_no_work(landscape, monkeypatch):
    def full(*arguments, **options):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(InputError, match="No space left"):
        patch.setattr("xarray.Dataset.to_netcdf", full)
        scan()
    assert [path.name for path in Path().iterdir()] == ["scan.nc.parts"]
    landscape.calls.clear()
    assert scan().sizes["assignment"] == 756
    assert not landscape.calls


def test_an_unwritable_output_is_found_before_sampling(landscape):
    Path("file").touch()
    with pytest.raises(InputError, match="Cannot write"):
        scan("output=file/scan.nc")
    assert not landscape.calls


def test_progress_gives_the_time_left(cli, monkeypatch):
    monkeypatch.setattr("u1pymc.progress.QUIET_SECONDS", 0)
    assert "(coarse), 3 of 6 done, 0:00:00 left" in cli("scan", *SCAN, "scan.n_max=1").err


def test_a_sweep_makes_a_scan_for_each_value(cli):
    assert cli("scan", "model=AG", "-m", "data=paper,nufit61").out.count("of 66 assignments") == 2
    assert len(list(Path("outputs").glob("AG-scan-*.nc"))) == 2
