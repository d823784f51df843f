"""The PyMC models, their priors, and the compiled form that the sampler runs."""

from dataclasses import replace

import numpy as np
import pymc as pm
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from runs import NO_DATA, outcome
from scipy import stats

from u1pymc import InputError, build_model
from u1pymc.config.compose import resolve
from u1pymc.data.likelihood import Likelihood
from u1pymc.model.builder import aligned_model
from u1pymc.model.coordinates import DIRECT, drawn
from u1pymc.model.integrand import WEIGHT, integrand
from u1pymc.model.regions import Region, by_spikes
from u1pymc.smc.batch import batched
from u1pymc.smc.moves import advance, fit_proposals
from u1pymc.theory.catalogue import theory_of
from u1pymc.theory.model import Model
from u1pymc.theory.priors import ChargePrior, Prior

SYSTEMS = [frozenset(x.split()) for x in ("", "charged", "light", "charged light")]
CASES = [
    "model=HG",
    "model=H data=nufit61 data.bounds=[desi] ordering=inverted prior.coefficients=lognormal",
    "model=H model.mechanism=dirac model.charges.neutrino=free prior.epsilon=0.3",
    "model=H model.mechanism=seesaw model.charges.neutrino=[1,-1,0] "
    "model.negative_powers=conjugate data.measurements.m_ee={upper:0.01,cl:0.9} "
    "data.measurements.alpha21={value:1,sigma:0.5}",
]


@pytest.mark.parametrize("line", CASES)
@pytest.mark.parametrize("aligned", SYSTEMS)
def test_the_sampler_skips_nothing_that_matters(line, aligned):
    """The graph diagonalises what it has just built, and uses PyMC's own Gaussians."""
    spec = resolve(line.split())
    (ordering,) = spec.orderings
    likelihood = spec.data.likelihoods[ordering]
    spans = next(by_spikes(spec.model, likelihood, {})).spans
    region = Region({x: spans[x] for x in drawn(spec.model, aligned - {"charged"}) & {*spans}})
    way = integrand(spec.model, spec.prior, likelihood, ordering, aligned, region)
    model = aligned_model(spec, way)
    points = np.random.default_rng(0).standard_normal((2000, len(way.target.latents)))
    (graph,) = batched(model.value_vars, [model.datalogp])(points)
    (compiled,) = way.read(points, WEIGHT)
    possible = graph > -1e22
    assert possible.any()
    assert compiled[possible] == pytest.approx(graph[possible], rel=1e-5, abs=2e-3)
    assert (compiled[~possible] < -1e12).all()


@pytest.mark.parametrize("line", CASES)
@pytest.mark.parametrize("aligned", SYSTEMS)
def test_moves_rerun_every_step_that_they_affect(line, aligned):
    spec = resolve([*line.split(), "data.measurements.m_ee={value:0.01,sigma:0.01}"])
    (ordering,) = spec.orderings
    likelihood = spec.data.likelihoods[ordering]
    way = integrand(spec.model, spec.prior, likelihood, ordering, aligned)
    target, rng = replace(way.target, softness_row=None), np.random.default_rng(0)
    points = rng.standard_normal((64, len(target.latents)))
    fits = fit_proposals(target, points)
    moved, weights, *_ = advance(target, points, np.arange(64), fits, np.full(6, 1e-3), rng)
    assert (moved != points).mean() > 0.2
    assert (weights == way.read(moved, WEIGHT)[0]).all()


def test_the_paper_s_model_is_plain_pymc():
    model = build_model("Hprime")
    assert [rv.name for rv in model.free_RVs] == ["epsilon", "y_e", "y_nu_entries"]
    assert sum(x.size for x in model.initial_point().values()) == 31
    assert len(model.observed_RVs) == 6
    assert np.isfinite(model.compile_logp()(model.initial_point()))
    with pytest.raises(InputError, match="'direct' or 'aligned'"):
        build_model(coordinates="sideways")


epsilon_priors = st.builds(
    Prior, st.floats(-8, 3).map(lambda x: 10**x) | st.just(np.inf), st.floats(0.01, 0.99)
)
charge_priors = st.builds(
    ChargePrior,
    st.sampled_from(["geometric", "uniform"]),
    st.floats(0.2, 8),
    st.integers(-3, 0),
    st.integers(1, 15),
    st.booleans(),
)


@settings(deadline=None, derandomize=True, max_examples=40)
@given(epsilon_priors, charge_priors)
def test_the_compiled_priors_are_normalised(prior, charges):
    model = Model("M", "M", theory_of([], "weinberg"), {"singlet": charges, "doublet": (0, 0, 0)})
    way = integrand(model, prior, Likelihood({}, 0, 1), "normal", DIRECT)
    points = np.random.default_rng(0).standard_normal((20_000, len(way.target.latents)))
    for name in ("epsilon", "singlet_charges"):
        weights = np.exp(sum(way.read(points, f"{name}.weight", f"{name}.prior")))
        assert weights.mean() == pytest.approx(1, abs=4.5 * stats.sem(weights))


@settings(deadline=None, derandomize=True, max_examples=5)
@given(epsilon_priors)
def test_the_pymc_prior_of_epsilon_is_normalised(prior):
    model = build_model("A", [f"prior.eps0={prior.eps0}", f"prior.eps_max={prior.eps_max}"])
    grid = np.geomspace(1e-14, prior.eps_max, 20_001)
    density = np.exp(pm.logp(model["epsilon"], grid).eval(mode="FAST_COMPILE"))
    assert np.trapezoid(density, grid) == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize(
    ("coefficients", "diagonal", "off"),
    [
        ("gaussian", stats.rayleigh(), stats.rayleigh(scale=np.sqrt(0.5))),
        ("uniform", *[stats.uniform(1 / 3, 8 / 3)] * 2),
        ("lognormal", *[stats.lognorm(0.5)] * 2),
    ],
)
def test_with_no_data_the_posterior_is_the_prior(coefficients, diagonal, off):
    # A small budget spares the rivals, which have nothing to find.
    line = f"model=HG ordering=both prior.coefficients={coefficients} sampler.budget=1"
    found = outcome(f"{line} {NO_DATA}")
    for draws in (found.prior, found.posterior):
        y_e, y_nu = (draws[name].reshape(-1, 3, 3, 2)[::4] for name in ("y_e", "y_nu"))
        assert (y_nu == y_nu.swapaxes(1, 2)).all()
        checks = [
            (np.hypot(*y_e[:, 0, 1].T), diagonal),
            (np.hypot(*y_nu[:, 1, 1].T), diagonal),
            (np.hypot(*y_nu[:, 0, 2].T), off),
            (np.arctan2(*y_nu[:, 0, 2].T), stats.uniform(-np.pi, 2 * np.pi)),
            (np.log1p(draws["epsilon"].ravel()[::4] / 0.01), stats.uniform(0, np.log(61))),
        ]
        assert min(stats.kstest(x, law.cdf).pvalue for x, law in checks) > 1e-4
        singlet, doublet = (draws[f"{x}_charges"].reshape(-1, 3) for x in ("singlet", "doublet"))
        assert singlet.mean(axis=0) == pytest.approx([4, 2, 0], abs=0.25)
        assert doublet[:, 0].min() == 1 and (doublet[:, 0] >= doublet[:, 1]).all()
