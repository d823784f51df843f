from itertools import permutations

import numpy as np
import pytest

from u1pymc.config.compose import resolve
from u1pymc.errors import InputError
from u1pymc.scans.plan import pose
from u1pymc.scans.textures import fingerprints
from u1pymc.theory.catalogue import theory_of

SIGNED = ["scan.n_min=-2", "scan.n_max=2"]


def posed(*overrides):
    return pose(resolve(["model=HG", *overrides]), 1)


def same(one, other, mechanism="weinberg", rule=None):
    theory = theory_of([], mechanism)
    charges = np.array([one, other], float)[:, : len(theory.fields)]
    return len(set(fingerprints(charges, theory, rule))) == 1


def test_hg_has_4290_assignments():
    plan = posed("scan.n_max=10")
    assert len(plan.charges) == 4290
    assert plan.charges[:, 1].any(axis=1).all()


def test_order_shifts_and_the_overall_sign_make_no_new_model():
    zero = (0, 0, 0)
    base = (8, 3, 0), (2, 1, 0), zero
    assert same(base, ((0.5, 8.5, 3.5), (2, 3, 1), zero))
    assert not same(base, ((8, 4, 0), (2, 1, 0), zero))
    assert not same(base, ((2, 1, 0), (8, 3, 0), zero))
    signed, flipped = ((3, -1, 0), (1, 0, 0), zero), ((1, -3, 0), (0, -1, 0), zero)
    assert same(signed, flipped, rule="conjugate")
    assert not same(signed, flipped, rule="zero")
    assert not same(signed, ((4, 0, 1), (1, 0, 0), zero), rule="conjugate")


def test_heavy_charges_cancel_only_in_the_seesaw_with_no_negative_power():
    plain, heavy, signed = (((8, 3, 0), (2, 1, 0), n) for n in [(0, 0, 0), (3, 1, 0), (1, -1, 0)])
    assert same(plain, heavy, "seesaw")
    assert not same(plain, heavy, "dirac")
    assert not same(plain, signed, "seesaw", "conjugate")
    free = "scan.n_max=2", "model.charges.neutrino=free"
    assert len(posed(*free, "model.mechanism=seesaw").charges) == 6 * 5
    assert len(posed(*free, "model.mechanism=dirac").charges) == 6 * 5 * 6


def test_charges_cancel_whatever_the_order_of_a_sectors_couplings():
    theory = theory_of([], "seesaw")
    [mixing] = theory.mixings
    sector = mixing.second._replace(couplings=mixing.second.couplings[::-1])
    theory = theory._replace(mixings=(mixing._replace(seconds=(sector,)),))
    charges = np.array([((8, 3, 0), (2, 1, 0), n) for n in [(0, 0, 0), (3, 1, 0)]], float)
    assert len(set(fingerprints(charges, theory, None))) == 1


@pytest.mark.parametrize("rule", ["conjugate", "zero"])
def test_signed_classes_are_those_of_a_brute_force_search(rule):
    def texture(singlet, doublet):
        def sizes(rows, columns):
            n = np.add.outer(rows, columns)
            n = np.abs(n) if rule == "conjugate" else np.where(n < 0, np.inf, n)
            return tuple((n - min(n.min(), 99)).flat)

        return min(
            sizes(rows, columns) + sizes(rows, rows)
            for rows in permutations(doublet)
            for columns in permutations(singlet)
        )

    plan = posed(*SIGNED, f"model.negative_powers={rule}")
    members, rows = plan.space.members(plan.charges)
    kept = [texture(*charges[:2]) for charges in plan.charges]
    assert len(set(kept)) == len(kept) < len(members) == 15 * 14
    assert [texture(*charges[:2]) for charges in members] == [kept[row] for row in rows]


@pytest.mark.parametrize(
    ("overrides", "words"),
    [
        (["scan.n_max=30"], "245,520 assignments.*scan.shards=50"),
        (["scan.n_max=50", "model.mechanism=dirac", "model.charges.neutrino=free"], "2,000,000"),
        (["model=Hprime"], "nothing to scan"),
        (["scan.n_max=0"], "leaves no doublet"),
        (SIGNED, "negative_powers is needed"),
        (["prior.epsilon=1e-4"], "Lower the charges"),
    ],
)
def test_refusals(overrides, words):
    with pytest.raises(InputError, match=words):
        posed(*overrides)


def test_only_what_changes_the_result_changes_the_key():
    def key(*overrides):
        return posed("scan.n_max=2", *overrides).key

    assert key() == key("prior.lambda=3", "sampler.cores=1", "scan.shards=3", "output=x.nc")
    changes = "seed=1", "scan.n_max=3", "data=nufit61", "prior.eps0=1", "sampler.precision=0.1"
    assert len({key(), *map(key, changes)}) == 1 + len(changes)
