import io
import json
import math

import matplotlib
import numpy as np
import pytest
import xarray as xr
from matplotlib.text import Text

import u1pymc
from u1pymc import InputError, plots
from u1pymc.plots.expansion import naive_epsilon
from u1pymc.results.reading import container
from u1pymc.theory.catalogue import OBSERVABLES
from u1pymc.theory.types import Observable

pytestmark = pytest.mark.filterwarnings("error::UserWarning:matplotlib", "error::RuntimeWarning")


@pytest.fixture(autouse=True)
def no_missing_glyphs(caplog):
    yield
    assert not [record for record in caplog.get_records("call") if "glyph" in record.message]


def words(figure):
    figure.savefig(io.BytesIO(), format="png", dpi=30)
    return "|".join(text.get_text() for text in figure.findobj(Text))


def test_bars_are_the_bayes_factors_of_each_data_set(files):
    paths = files.pick("anarchy", "hierarchy", "anarchy_neutrino", "hierarchy_neutrino")
    axes = plots.bayes_factors(paths, "Aprime").axes[0]
    table = u1pymc.compare(paths, "Aprime").loc["Hprime"]
    bars = [patch.get_width() for patch in axes.patches if patch.get_zorder() == 2]
    assert bars == pytest.approx(list(table["log_bayes_factor"]))
    assert {1, 2.5} <= {line.get_xdata()[0] for line in axes.lines}


def test_a_model_keeps_one_row_where_mechanisms_are_swept_on_some_data(files):
    labels = plots.bayes_factors(files.pick()).axes[0].get_yticklabels()
    assert sum(label.get_text().startswith("$A$′") for label in labels) == 1


def test_sensitivity_has_a_row_for_each_setting(files):
    paths = files.pick("anarchy", "hierarchy", "anarchy_flat", "hierarchy_flat")
    axes = plots.sensitivity(paths, "Aprime").axes[0]
    rows = [label.get_text() for label in axes.get_yticklabels()]
    assert rows == [r"$\epsilon_0=0.01$", r"$\epsilon_0=\infty$"]
    drawn = [bar.lines[0].get_xdata()[0] for bar in axes.containers]
    assert drawn == pytest.approx(
        list(u1pymc.compare(paths, "Aprime").loc["Hprime"].log_bayes_factor)
    )


def test_naive_estimates_follow_eq_14(files):
    (electron, error), (muon, _) = naive_epsilon(files["hierarchy"])
    assert math.exp(electron) == pytest.approx((1 / 3477) ** (1 / 10))
    assert math.exp(muon) == pytest.approx((207 / 3477) ** (1 / 4))
    assert error == pytest.approx(math.pi / math.sqrt(12) / 10, rel=0.04)
    assert naive_epsilon(files["free"]) == naive_epsilon(files["hierarchy_neutrino"]) == []


def test_epsilon_shows_the_mean_and_two_deviations(files):
    figure = plots.epsilon(files.pick("hierarchy", "anarchy_neutrino"))
    draws = u1pymc.load(files["hierarchy"]).posterior["epsilon"].values
    ends = figure.axes[0].containers[0].lines[2][0].get_segments()[0][:, 0]
    assert ends == pytest.approx(draws.mean() + draws.std() * np.array([-2, 2]))
    assert "not constrained" in words(figure)


def test_cells_hold_log10_probabilities(files):
    figure = plots.charges(files["free"])
    cells = next(axes.collections[0] for axes in figure.axes if axes.collections)
    corner = cells.get_coordinates()[0, 0] + 0.5
    singlets = u1pymc.load(files["free"]).posterior["singlet_charges"].values[..., :2]
    share = (singlets == (5, 2)).all(axis=-1).mean()
    assert 10 ** cells.get_array()[int(2 - corner[1]), int(5 - corner[0])] == pytest.approx(share)


def test_posteriors_are_normalised_and_physical(files):
    figure = plots.posteriors(files.pick("hierarchy", "both"))
    for curve in (line for axes in figure.axes for line in axes.lines):
        assert curve.get_xdata().min() >= 0
        assert np.trapezoid(curve.get_ydata(), curve.get_xdata()) == pytest.approx(1, abs=0.01)
    assert "lightest" in figure.axes[1].get_xlabel()
    assert plots.posteriors(files["hierarchy"]).axes[1].get_xlabel() == "$m_1$ [eV]"


def test_dirac_neutrinos_have_no_m_ee_or_majorana_phase(files):
    assert list(plots.posteriors(files["dirac"], ["m_ee"]).axes[0].lines[0].get_xdata()) == [0, 0]
    assert len(plots.contours(files["dirac"]).axes) == 2
    with pytest.raises(InputError, match="alpha21"):
        plots.posteriors(files["dirac"], ["alpha21"])


@pytest.mark.parametrize("width", [0.02, 0.15, 0.25, 0.4, 0.6, 0.8, 1.5])
def test_labels_on_a_logarithmic_axis_do_not_overlap(files, width):
    masses = 0.009 * np.random.default_rng(0).lognormal(0, width, (4, 1, 2000))
    names = ("m_lightest", "m_ee", "m_beta", "sum_m")
    figure = plots.contours(files.holding(dict(zip(names, masses, strict=True))))
    figure.draw_without_rendering()
    axes = figure.axes[0]
    low, high = axes.get_xlim()
    labels = [t for t in axes.get_xticklabels(which="both") if low <= t.get_position()[0] <= high]
    boxes = [label.get_window_extent() for label in labels if label.get_text()]
    assert len(boxes) >= 2
    assert all(box.count_overlaps(boxes) == 1 for box in boxes)


def test_the_prior_predictive_counts_only_the_runs_ordering(files):
    axes = plots.prior_predictive(files.pick("anarchy", "both")).axes[2]
    normal, both = (
        np.trapezoid(line.get_ydata(), axes.xaxis.get_transform().transform(line.get_xdata()))
        for line in axes.lines
    )
    inverted = u1pymc.load(files["anarchy"]).prior["inverted"].values.mean()
    assert (normal, both) == pytest.approx((1 - inverted, 1), abs=0.01)


def test_a_forecast_shows_numbers_and_bounds_apart(files):
    pair, values = list(map(u1pymc.load, files.pick("hierarchy", "anarchy"))), [61, 64, 90]
    # With no run possible, the tail has only a bound.
    pair[0].attrs["config"] = json.dumps({"model": {"graph": "[]"}})
    curve = u1pymc.forecast_curve(*pair, "sum_m", values, sigma=5, unit="meV")
    axes = plots.forecast(*pair, "sum_m", values, sigma=5, unit="meV").axes[0]
    assert axes.get_xlabel().endswith("[meV]")
    numbers, bounds = axes.lines[0], next(x for x in axes.lines if x.get_marker() == "v")
    np.testing.assert_array_equal(numbers.get_ydata(), curve["log_bayes_factor"])
    assert bounds.get_ydata()[-1] == curve["upper"].iloc[-1]


@pytest.mark.parametrize("name", ["bayes_factors", "epsilon", "posteriors", "prior_predictive"])
def test_labels_stay_text_and_doubts_are_shown(files, name):
    label = r"_a $\bad{$ x_1"
    results = {label: u1pymc.load(files["hierarchy"]), "x": files["excluded"]}
    shown = words(getattr(plots, name)(results | {"y": files["unconverged"]}))
    assert label.replace("$", r"\$") in shown
    assert "excluded" in shown and "not converged" in shown


def test_draws_with_no_header_are_refused(files):
    bare = container(xr.DataTree.from_dict({"posterior": xr.Dataset()}))
    with pytest.raises(InputError, match="not a u1pymc result"):
        plots.bayes_factors([bare, files["anarchy"]])


def test_suitable_keeps_the_labels_of_a_dict(files):
    name, figure = next(plots.suitable({"one": files["anarchy"], "two": files["hierarchy"]}, "one"))
    assert name == "bayes_factors"
    assert [label.get_text() for label in figure.axes[0].get_yticklabels()] == ["one", "two"]


def test_a_changed_pymc_model_may_constrain_epsilon(files):
    result = u1pymc.load(files["anarchy_neutrino"])
    config = json.loads(result.attrs["config"])
    config["model"]["graph"] = "[cabibbo]"
    result.attrs["config"] = json.dumps(config)
    assert "not constrained" not in words(plots.epsilon(result))


def test_a_new_observable_of_either_sign_gets_its_panel(files, monkeypatch):
    monkeypatch.setitem(OBSERVABLES, "r", Observable("r", "J", low=-1, high=1))
    axes = plots.prior_predictive(files["anarchy"]).axes[0]
    assert axes.get_xlabel() == "$J$" and axes.get_xlim()[0] < 0 and axes.lines


def test_the_users_settings_are_neither_used_nor_changed(files):
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30}):
        before = dict(matplotlib.rcParams.copy())
        figure = plots.epsilon(files["hierarchy"])
        assert words(figure)
        assert dict(matplotlib.rcParams.copy()) == before
    assert figure.axes[0].xaxis.label.get_fontsize() == 10


@pytest.mark.parametrize(
    ("function", "names", "message"),
    [
        (plots.charges, ["hierarchy"], "no posterior of free charges"),
        (plots.charges, ["free", "signed"], "one result"),
        (plots.posteriors, ["excluded"], "excluded model"),
        (plots.fixed_epsilon, ["hierarchy"], "free ε"),
        (plots.sensitivity, ["hierarchy"], "two models"),
    ],
)
def test_unsuitable_results_are_refused(files, function, names, message):
    with pytest.raises(InputError, match=message):
        function(files.pick(*names))


def test_epsilon_shows_modes_and_a_pile_at_the_edge(files):
    result, rng = u1pymc.load(files["hierarchy"]), np.random.default_rng(0)
    stored = result.posterior["epsilon"].values
    low = rng.random(stored.shape) < 0.3
    stored[...] = np.where(low, 0.2, 0.6) - rng.exponential(0.01, stored.shape)
    figure = plots.epsilon(result)
    means = [bar.lines[0].get_xdata()[0] for bar in figure.axes[0].containers[:2]]
    assert means == pytest.approx([0.19, 0.59], abs=0.002)
    assert f"modes: {low.mean():.0%}, {1 - low.mean():.0%} piled at" in words(figure)


def test_a_caption_stays_text_and_names_what_a_panel_lacks(files):
    label = r"a $\bad{ $x"
    figure = plots.contours({label: files["dirac"], "b": files["hierarchy"]})
    assert words(figure)
    assert "100% of " + label.replace("$", r"\$") in figure.get_supxlabel()
