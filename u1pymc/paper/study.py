"""The paper's runs, each named by its model and by the ways in which it leaves the defaults."""

from collections.abc import Sequence
from pathlib import Path

import u1pymc
from u1pymc.config.compose import resolve
from u1pymc.config.overrides import key_of
from u1pymc.errors import InputError
from u1pymc.progress import say
from u1pymc.results.reading import Header, read_header
from u1pymc.running import is_done, output_path
from u1pymc.text import with_error

FIXED = ("A", "Amutau", "H", "Aprime", "Hprime")
EARLIER = ("A", "Amutau", "H")
GRID = (0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6)
"""The values of ε for the earlier method. Below them H passes so rarely that it takes minutes."""
CUT = 3
"""The half-width of a cut, in σ."""
SAMPLERS = {
    "posterior": ("sampler.precision=0.02", "sampler.particles=2048", "sampler.draws=2000"),
    "evidence": ("sampler.precision=0.02", "sampler.draws=10"),
    "cuts": ("sampler.precision=0.1", "sampler.particles=512", "sampler.draws=10"),
}
"""By what a run is wanted for. Only a run with no variant but `neutrino` gives a posterior."""
VARIANTS = {
    "plain": [],
    "neutrino": ["data=paper_neutrino"],
    "flat": ["prior.eps0=inf"],
    "small_eps0": ["prior.eps0=1e-4"],
    "uniform": ["prior.coefficients=uniform"],
    "inverted": ["ordering=inverted"],
    "wide_doublets": ["prior.doublet.lambda=3"],
    "wide_singlets": ["prior.singlet.lambda=3"],
    "sum_m": ["data.measurements.sum_m={value:0.1,sigma:0.001}"],
    **{f"lambda{mean}": [f"prior.lambda={mean}"] for mean in (1, 3)},
    **{f"nmax{n}": ["prior.charges=uniform", f"prior.n_max={n}"] for n in (7, 15)},
    **{f"eps{x}": [f"prior.epsilon={x}"] for x in GRID},
}


class Study:
    """Runs what is asked for by name, such as `HG lambda1 flat`, into one folder."""

    def __init__(self, folder: Path, overrides: Sequence[str] = ()) -> None:
        for line in overrides:
            if not (key_of(line) in ("seed", "force") or key_of(line).startswith("sampler.")):
                raise InputError(f"{line}: the paper's runs take seed, force and sampler.* only.")
        self.folder, self.overrides = folder, list(overrides)
        self.variants = VARIANTS | _data_variants()
        self.runs: dict[str, Header] = {}
        self.computed = 0

    def __getitem__(self, name: str) -> Header:
        if name not in self.runs:
            self.runs[name] = self._run(*name.split())
        return self.runs[name]

    def paths(self, *names: str) -> list[str]:
        """Give the files of the named runs."""
        return [self[name].path for name in names]

    def _run(self, model: str, *variants: str) -> Header:
        purpose = "evidence" if set(variants) - {"neutrino"} else "posterior"
        lines = [*SAMPLERS["cuts" if "cuts" in variants else purpose], *self.overrides]
        lines += [line for variant in variants for line in self.variants[variant]]
        lines = list({key_of(line): line for line in lines}.values())
        lines.append(f"output={self.folder.absolute()}/")
        spec = resolve([f"model={model}", *lines])
        if is_done(spec):
            return read_header(output_path(spec))
        header = read_header(u1pymc.run(model, lines))
        self.computed += 1
        evidence = with_error(header.log_evidence, header.error)
        say(f"[{len(self.runs) + 1}] {' '.join([model, *variants])}: log Z = {evidence}")
        return header


def _data_variants() -> dict[str, list[str]]:
    """Derive the cuts, and other errors on the mass ratios, from the paper's data."""
    measured = resolve(["data=paper"]).data.likelihoods["normal"].curves
    ratios = [name for name in measured if name.endswith("_over_me")]
    cuts = [
        f"data.measurements.{name}="
        f"{{range:[{x.best - CUT * x.minus:.6g},{x.best + CUT * x.plus:.6g}]}}"
        for name, x in measured.items()
        if name not in ratios
    ]
    moduli = ["prior.coefficients=uniform", "prior.modulus_range=[0.5,2]"]
    return {"cuts": ["data=paper_neutrino", *cuts, *moduli]} | {
        f"errors{percent}": [
            f"data.measurements.{name}.sigma={measured[name].best * percent / 100:.6g}"
            for name in ratios
        ]
        for percent in (3, 5)
    }
