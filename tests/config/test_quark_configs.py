"""Quark fields, joined data sets and sizes."""

import pytest

from u1pymc.config.compose import resolve, restore
from u1pymc.config.sweeps import expand
from u1pymc.errors import InputError
from u1pymc.show import show

JOINT = ["model=SU5_H", "data=[paper,quarks]"]


def measured(*lines):
    return resolve(lines).sides[0].curves


def test_joined_data_multiply_whatever_their_order():
    both, other = resolve(JOINT), resolve([*JOINT, "data=[quarks,paper]"])
    parts = resolve(["data=paper"]), resolve(["model=QG"])
    assert (both.data.name, both.data.digest) == ("paper+quarks", other.data.digest)
    assert both.sides[0].log_constant == pytest.approx(sum(x.sides[0].log_constant for x in parts))
    assert set(both.data.references) == {x for part in parts for x in part.data.references}
    assert restore(both.config).data.digest == both.data.digest
    assert resolve([*JOINT, f"data={both.data.name}"]).data.digest == both.data.digest


def test_a_joined_set_keeps_its_orderings_and_takes_edits():
    spec = resolve([*JOINT, "data=[nufit61,quarks]", "data.measurements.v_us.sigma=0.01"])
    normal, inverted = spec.sides
    assert normal.curves["sin2_theta23"].best < 0.5 < inverted.curves["sin2_theta23"].best
    assert inverted.curves["v_us"].plus == 0.01


def test_files_and_sweeps_join_data_too(write):
    write("models/Mine.yaml", "defaults: [SU5_H]\ndata: [paper, quarks]")
    assert resolve(["model=Mine"]).data.digest == resolve(JOINT).data.digest
    assert resolve(["model=Mine", "data=[quarks]"]).data.name == "quarks"
    jobs = expand(["model=SU5_A", "data=[paper,quarks],[nufit61,quarks_gut]"])
    assert [resolve(job).data.name for job in jobs] == ["paper+quarks", "nufit61+quarks_gut"]


def test_what_one_set_removes_another_may_measure(write):
    write("conf/data/less.yaml", "defaults: [quarks]\nmeasurements: {v_us: null}\nbounds: [desi]")
    write("conf/data/more.yaml", "measurements: {v_us: {value: 0.2, sigma: 0.1}}\nbounds: katrin")
    for data in ("data=[less,more]", "data=[more,less]"):
        curves = measured("model=SU5_H", data)
        assert curves["v_us"].best == 0.2
        assert {"sum_m", "m_beta", "v_cb"} < curves.keys()


@pytest.mark.parametrize(
    ("lines", "sizes"),
    [
        (["model=QG", "data.sizes=false"], {}),
        (["model=QG"], {"y_t": 0.967, "y_b": 0.0163}),
        ([*JOINT, "data.measurements.y_b=null"], {"y_t": 0.967, "y_tau": 0.0099378}),
        ([*JOINT, "data=[paper_neutrino,quarks_gut]"], {"y_t": 0.4454, "y_b": 0.00606}),
        (["model=QG", "data=quarks_mssm50"], {"y_t": 0.5313, "y_b": 0.00766 * 2501**0.5}),
        (["model=QG", "data.measurements.y_t.value=0.9"], {"y_t": 0.9, "y_b": 0.0163}),
    ],
)
def test_sizes(lines, sizes):
    spec = resolve(["data.sizes=true", *lines])
    found = {name: x.best for name, x in spec.sides[0].curves.items() if name.startswith("y_")}
    assert found == pytest.approx(sizes, rel=1e-3)
    assert restore(spec.config).data.digest == spec.data.digest


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("data=[paper,nufit61]", "paper and nufit61 both give .*sin2_theta12"),
        ("model=QG data=[quarks,quarks]", "count one twice"),
        ("data=[paper,qarks]", "Did you mean quarks"),
        ("data=[paper,quarks]", "measures mu_over_mc.* model=Hprime does not predict"),
        ("model=QG data=paper", "measures r, .* no leptons"),
        ("data.sizes=true", "data.sizes: true adds nothing to paper"),
        ("model=SU5_H model.charges.up=[1,0,0]", "model.charges.up: ten already gives"),
        ("model=SU5_H model.charges.fivebar=null", "model.charges.fivebar is missing"),
        ("model.charges.quark=free", "model.charges.up is missing"),
        ("model.charges.higgs_up=[1,0,0]", "higgs_up has .* must be one charge"),
        ("model.charges.higgs_up=-1", "negative_powers is needed, since Y_ν can hold ε\\^-2"),
    ],
)
def test_mistakes_are_named(line, words):
    with pytest.raises(InputError, match=words):
        resolve(line.split())


def test_what_does_not_count_is_said():
    assert "measures nothing of the quarks" in resolve(["model=SU5_H"]).notes[0]
    assert resolve(["model=QG", "ordering=both"]).notes == (
        "ordering has no effect in a model without leptons.",
    )


def test_show_adds_the_higgs_and_shares_the_multiplets():
    lines = [*JOINT, "model.charges.higgs_down=free", "model.charges.higgs_up=1"]
    rows = [line.split() for line in show(resolve(lines)).splitlines()]
    assert ["Y_u", "ε^11", "ε^9", "ε^6"] in rows
    assert ["Y_d", "ε^(Hd+7)", "ε^(Hd+6)", "ε^(Hd+5)"] in rows
    assert ["Y_e", "ε^(Hd+7)", "ε^(Hd+5)", "ε^(Hd+2)"] in rows
    assert ["Y_ν", "ε^6", "ε^5", "ε^4"] in rows
    text = show(resolve(["model=QG"]))
    assert "ordering" not in text
    assert "dm2_3l" not in text
