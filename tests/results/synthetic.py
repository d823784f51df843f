"""Specs and outcomes made by hand, so that results are tested without sampling."""

import numpy as np

from u1pymc.data.curve import Curve
from u1pymc.data.likelihood import Data, Likelihood
from u1pymc.results.identity import run_key
from u1pymc.results.outcome import Outcome
from u1pymc.results.writing import result
from u1pymc.results.writing import save as write
from u1pymc.spec import Spec
from u1pymc.theory.catalogue import OBSERVABLES, theory_of
from u1pymc.theory.model import Model
from u1pymc.theory.priors import ChargePrior, Prior


def make_spec(name="H", label=None, r=0.03, mean=None, eps0=0.01, singlet=(5, 3, 0), **fields):
    likelihood = Likelihood({"r": Curve.gaussian(r, 0.001, 0.001)}, 0.0, 2.5e-3)
    likelihoods = {"normal": likelihood, "inverted": likelihood}
    data = Data(f"r{r}", likelihoods, ("A fit, 2012",), f"hash{r}", {"r": f"{r} ± 0.001"})
    doublet = ChargePrior(mean=mean) if mean else (2, 1, 0)
    config = {
        "model": {"name": name, "charges": {"singlet": singlet}},
        "prior": {"lambda": mean or 2.0, "eps0": eps0},
        "ordering": fields.get("ordering", "normal"),
        "seed": fields.get("seed", 0),
    }
    model = Model(
        name, label or name, theory_of([], "weinberg"), {"singlet": singlet, "doublet": doublet}
    )
    return Spec(model, Prior(eps0=eps0), data, config=config, **fields)


def make_outcome(log_z=-13.0, error=0.03, draws=None, **fields):
    rng = np.random.default_rng(0)
    shape = next(iter(draws.values())).shape[:2] if draws else (4, 50)
    made = {name: rng.uniform(0.1, 0.4, shape) for name in ("epsilon", *OBSERVABLES)}
    made |= {"y_e": rng.normal(size=(*shape, 3, 3, 2)), **(draws or {})}
    posterior = {} if fields.get("excluded") else made
    fields["dims"] = {
        name: ("row", "column", "part") if x.ndim > 3 else ("generation",)
        for name, x in made.items()
        if x.ndim > 2
    }
    return Outcome(
        log_z,
        error,
        np.full(shape[0], log_z),
        posterior,
        made,
        "direct",
        9,
        coords={"row": [1, 2, 3], "part": ["re", "im"]},
        **fields,
    )


def save(folder, spec, outcome=None, name=None):
    path = folder / (name or f"{run_key(spec)}.nc")
    write(result(spec, outcome or make_outcome()), path, force=True)
    return path
