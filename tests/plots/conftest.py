import pytest
import xarray as xr

import u1pymc
from u1pymc.results.reading import container, read_attrs

CHEAP = ["sampler.precision=0.3", "sampler.particles=256", "sampler.draws=150"]
SIGNED = ["model.negative_powers=conjugate", "prior.charges=uniform", "prior.n_max=2"]
RUNS = {
    "anarchy": ["model=Aprime"],
    "hierarchy": ["model=Hprime"],
    "anarchy_neutrino": ["model=Aprime", "data=paper_neutrino"],
    "hierarchy_neutrino": ["model=Hprime", "data=paper_neutrino"],
    "anarchy_flat": ["model=Aprime", "prior.eps0=inf"],
    "hierarchy_flat": ["model=Hprime", "prior.eps0=inf"],
    "free": ["model=HG"],
    "both": ["model=Aprime", "ordering=both"],
    "dirac": ["model=Hprime", "model.mechanism=dirac"],
    "signed": [
        *("model=Aprime", "model.mechanism=dirac", "model.charges.neutrino=free"),
        *(*SIGNED, "prior.n_min=-1", "prior.epsilon=0.1"),
    ],
    "fixed_low": ["model=Hprime", "prior.epsilon=0.4"],
    "fixed_high": ["model=Hprime", "prior.epsilon=0.5"],
    "excluded": ["model=H", "model.charges.singlet=[-5,3,0]", "model.negative_powers=zero"],
    "unconverged": ["model=Amutau", "sampler.precision=0.001", "sampler.budget=1e5"],
}


class Files(dict):
    """Real results, each run when it is first asked for."""

    def __init__(self, folder):
        self.folder = folder

    def __missing__(self, name):
        self[name] = str(self.folder / f"{name}.nc")
        u1pymc.run(overrides=[*CHEAP, *RUNS[name], f"output={self[name]}"])
        return self[name]

    def pick(self, *names):
        return [self[name] for name in names or RUNS]

    def holding(self, draws):
        """Give a result whose posterior is these draws, each of shape (chain, draw)."""
        posterior = xr.Dataset({name: (("chain", "draw"), x) for name, x in draws.items()})
        root = xr.Dataset(attrs=read_attrs(self["anarchy"]))
        return container(xr.DataTree.from_dict({"/": root, "posterior": posterior}))


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    return Files(tmp_path_factory.mktemp("plotted"))
