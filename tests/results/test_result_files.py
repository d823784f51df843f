import errno
import json
import os
import resource
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import arviz
import matplotlib.pyplot as plt
import netCDF4
import numpy as np
import pytest
from synthetic import make_outcome, make_spec, save

import u1pymc
from u1pymc import InputError
from u1pymc.results.atomic import check_writable, replacing
from u1pymc.results.reading import read_header
from u1pymc.running import is_done, output_path


def test_a_result_loads_as_written(tmp_path):
    orderings = {"normal": (-13.5, 0.04), "inverted": (-np.inf, 0.0)}
    outcome = make_outcome(orderings=orderings, notes=("One.", "Two."), unconverged="No budget.")
    spec = make_spec("Hprime", "H′", eps0=np.inf, ordering="both", seed=2**63 - 1)
    path = save(tmp_path / "a föld er", spec, outcome)
    result = u1pymc.load(path)
    path.unlink()
    assert np.array_equal(result.posterior["y_e"], outcome.posterior["y_e"])
    assert result.posterior["y_e"].dims == ("chain", "draw", "row", "column", "part")
    assert result.sample_stats["log_marginal_likelihood"].dims == ("chain",)
    assert result.observed_data["r"].sel(ordering="inverted") == 0.03
    assert (result.attrs["log_evidence"], result.attrs["converged"]) == (-13.0, 0)
    assert json.loads(result.attrs["config"])["prior"]["eps0"] == "inf"
    header = read_header(result)
    assert (header.label, header.orderings, header.notes) == ("H′", orderings, outcome.notes)


def test_plain_arviz_reads_summarises_and_plots(tmp_path):
    plt.switch_backend("agg")
    outcome = make_outcome()
    path = save(tmp_path, make_spec(), outcome)
    plain = arviz.from_netcdf(path)
    assert type(plain) is type(u1pymc.load(path))
    assert plain.attrs["log_evidence"] == -13.0
    mean = float(arviz.summary(plain, var_names=["epsilon"])["mean"].iloc[0])
    assert mean == pytest.approx(outcome.posterior["epsilon"].mean(), abs=0.01)
    arviz.plot_trace(plain, var_names=["epsilon"])
    assert plt.gcf().axes
    plt.close("all")


def test_an_excluded_model_has_no_posterior(tmp_path):
    result = u1pymc.load(save(tmp_path, make_spec(), make_outcome(-np.inf, 0, excluded="Why.")))
    assert (result.attrs["log_evidence"], result.attrs["excluded"]) == (-np.inf, "Why.")
    assert "posterior" not in result
    assert "prior" in result


def newer(path):
    with netCDF4.Dataset(path, "a") as root:
        root.format_version = 2


@pytest.mark.parametrize("read", [u1pymc.load, read_header])
@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (newer, "has format_version 2.*Upgrade"),
        (lambda path: path.write_bytes(path.read_bytes()[:20000]), "cannot be read"),
        (lambda path: path.write_bytes(b""), "cannot be read"),
        (lambda path: netCDF4.Dataset(path, "w").close(), "is not a u1pymc result"),
        (lambda path: path.unlink(), "does not exist"),
    ],
)
def test_a_bad_file_is_refused_by_name(tmp_path, read, damage, message):
    path = save(tmp_path, make_spec(), name="bad.nc")
    damage(path)
    with pytest.raises(InputError, match=f"bad.nc {message}"):
        read(path)


def test_a_file_that_may_not_be_read_is_not_called_damaged(tmp_path, monkeypatch):
    spec = replace(make_spec(), output=tmp_path)
    path = save(tmp_path, spec, name=output_path(spec).name)
    assert is_done(spec)

    def refuse(*arguments):
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(Path, "open", refuse)
    for attempt in (lambda: u1pymc.load(path), lambda: is_done(spec)):
        with pytest.raises(InputError, match=r"Permission denied.*may well be sound"):
            attempt()


def test_overwriting_a_file_that_a_notebook_holds(tmp_path):
    first = make_outcome(-1.0)
    path = save(tmp_path, make_spec(), first)
    held = arviz.from_netcdf(path)
    save(tmp_path, make_spec(), make_outcome(-2.0, draws={"epsilon": np.zeros((2, 5))}))
    assert u1pymc.load(path).attrs["log_evidence"] == -2.0
    assert np.array_equal(held.posterior["epsilon"], first.posterior["epsilon"])


def test_an_interrupted_write_keeps_the_old_file(tmp_path):
    path = save(tmp_path, make_spec())
    with pytest.raises(KeyboardInterrupt), replacing(path) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == [path]
    assert read_header(path).log_evidence == -13.0


def test_a_killed_write_keeps_the_old_file_and_its_draft_is_cleared(tmp_path):
    path = save(tmp_path, make_spec())
    script = (
        "import os, sys, pathlib; from u1pymc.results.atomic import replacing\n"
        "with replacing(pathlib.Path(sys.argv[1])) as x: x.touch(); os.kill(os.getpid(), 9)"
    )
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == -signal.SIGKILL
    assert len(u1pymc.compare(tmp_path)) == 1
    os.utime(next(tmp_path.glob(".*")), (0, 0))
    save(tmp_path, make_spec())
    assert list(tmp_path.iterdir()) == [path]


def test_running_out_of_room_keeps_the_old_file(tmp_path):
    path = save(tmp_path, make_spec())
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    large = make_outcome(-2.0, draws={"epsilon": np.zeros((16, 500))})
    resource.setrlimit(resource.RLIMIT_FSIZE, (2_000_000, limits[1]))
    try:
        with pytest.raises(InputError, match=f"Cannot write .*{path.name}.*full"):
            save(tmp_path, make_spec(), large)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert list(tmp_path.iterdir()) == [path]
    assert read_header(path).log_evidence == -13.0


def test_an_unwritable_path_is_explained(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="a file stands where its folder should be"):
        check_writable(tmp_path / "file" / "a.nc")
    with pytest.raises(InputError, match="too long"):
        check_writable(tmp_path / ("a" * 300))


def test_a_label_may_be_any_text(tmp_path):
    spec = make_spec(label='a\n"b" \\ $é')
    spec = replace(spec, data=replace(spec.data, references=()))
    header = read_header(save(tmp_path, spec))
    assert (header.label, header.references) == (spec.model.label, ())


def test_a_version_1_file_stays_readable():
    """Every release must open this file, so never write it anew."""
    path = Path(__file__).with_name("version1.nc")
    result = u1pymc.load(path)
    assert (result.attrs["format_version"], result.attrs["model"]) == (1, "HG")
    assert result.posterior["doublet_charges"].shape == (8, 10, 3)
    assert result.attrs["sampler_coordinates"] == "aligned"
    assert u1pymc.compare(path).log_evidence["HG"] == pytest.approx(-17.16, abs=0.005)
    assert u1pymc.forecast(path, result, "sum_m", 0.06, sigma=0.02).log_bayes_factor == 0
