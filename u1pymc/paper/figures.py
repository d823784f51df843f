"""The report's figures: which runs go into which function of `u1pymc.plots`."""

from collections.abc import Iterator

from u1pymc import plots
from u1pymc.paper.study import EARLIER, FIXED, GRID, Study
from u1pymc.plots.style import Figure

CHARGE_PRIORS = ("lambda1", "lambda3", "nmax7", "nmax15")


def figures(study: Study) -> Iterator[tuple[str, Figure]]:
    """Give each figure under its file's name."""
    fixed = study.paths(*FIXED)
    both = [*fixed, *study.paths(*(f"{model} neutrino" for model in FIXED))]
    anarchy, hierarchy = study.paths("Aprime", "Hprime")
    yield "fig1_epsilon", plots.epsilon(both)
    yield "fig2_bayes_factors", plots.bayes_factors(both, "Aprime")
    yield "fig3_charges_AG", plots.charges(study["AG"].path)
    yield "fig4_charges_HG", plots.charges(study["HG"].path)
    yield "fig5_posteriors", plots.posteriors([anarchy, hierarchy])
    yield "fig6_contours", plots.contours([anarchy, hierarchy])
    yield "prior_predictive", plots.prior_predictive(fixed)

    settings = ["plain", "flat", "uniform", "neutrino plain", "neutrino small_eps0"]
    yield "sensitivity_fixed", plots.sensitivity(_each(study, FIXED, settings), "Aprime")
    settings = [f"{prior} {shape}" for prior in CHARGE_PRIORS for shape in ("", "flat")]
    free = _each(study, ("AG", "HG"), [*settings, "plain", "flat", "small_eps0", "uniform"])
    yield "sensitivity_free", plots.sensitivity(free, "AG")

    yield "forecast_delta", plots.forecast(hierarchy, anarchy, "delta_cp")
    yield "forecast_sum", plots.forecast(hierarchy, anarchy, "sum_m")
    yield "forecast_sum_gaussian", plots.forecast(hierarchy, anarchy, "sum_m", sigma=0.02)
    yield "forecast_mee_limit", plots.forecast(hierarchy, anarchy, "m_ee", upper=True, cl=0.9)
    yield "cuts", plots.fixed_epsilon(_each(study, EARLIER, [f"cuts eps{x}" for x in GRID]))


def _each(study: Study, models: tuple[str, ...], settings: list[str]) -> list[str]:
    return study.paths(*(f"{m} {setting}".strip() for setting in settings for m in models))
