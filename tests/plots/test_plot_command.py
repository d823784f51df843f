import subprocess
import sys

from u1pymc import plots
from u1pymc.cli import main


def test_every_kind_of_result_gets_its_figures(files):
    names = [name for name, _ in plots.suitable(files.pick())]
    assert len(names) == len(set(names))
    expected = {"bayes_factors", "epsilon", "charges-HG", "charges-Aprime", "fixed_epsilon-paper"}
    assert expected | {"contours-paper-2", "prior_predictive-paper_neutrino"} <= set(names)
    assert [name for name, _ in plots.suitable(files["excluded"])] == ["prior_predictive"]


def test_plot_writes_files_without_pymc(files, tmp_path):
    out = tmp_path / "my plots"
    script = (
        "import sys; from u1pymc.cli import main; assert main(sys.argv[1:]) == 0;"
        "assert not {'pymc', 'numba', 'matplotlib.pyplot'} & set(sys.modules)"
    )
    arguments = ["plot", *files.pick("anarchy", "signed"), "--out", out]
    subprocess.run([sys.executable, "-c", script, *arguments], check=True)
    assert (out / "bayes_factors.pdf").read_bytes().startswith(b"%PDF")
    assert (out / "charges-Aprime.png").read_bytes().startswith(b"\x89PNG")
    assert len(list(out.iterdir())) == 12


def test_forecast_writes_its_plot(files, tmp_path, capsys):
    command = ["forecast", *files.pick("hierarchy", "anarchy"), "m_ee=0.005", "--upper", "--plot"]
    assert main([*command, str(tmp_path / "limit.svg")]) == 0
    assert "<svg" in (tmp_path / "limit.svg").read_text()
    assert main([*command, str(tmp_path / "result.nc")]) == 2
    assert ".png" in capsys.readouterr().err and not (tmp_path / "result.nc").exists()
