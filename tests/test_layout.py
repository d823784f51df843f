"""Which part of the package may import which."""

import ast
import subprocess
import sys
from collections import defaultdict
from graphlib import TopologicalSorter

import pytest

from u1pymc.sources import ROOT


def imports():
    """By subpackage or top-level module, all that it imports, inside functions too."""
    found = defaultdict(set)
    for path in ROOT.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                module = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                part = path.relative_to(ROOT).parts[0].removesuffix(".py")
                found[part] |= {module + alias.name for alias in node.names}
    return found


def own(names):
    return {name.split(".")[1] for name in names if name.startswith("u1pymc.")}


def test_there_is_no_cycle():
    graph = {part: own(names) - {part} for part, names in imports().items() if part != "__init__"}
    assert list(TopologicalSorter(graph).static_order())


@pytest.mark.parametrize(
    ("part", "barred"),
    [
        ("smc", "config results theory physics data model spec"),
        ("physics", "config theory data model"),
        ("theory", "config data model smc results"),
        ("model", "config results"),
        ("results", "model scans inference"),
    ],
)
def test_data_flows_one_way(part, barred):
    assert not own(imports()[part]) & set(barred.split())


def test_only_config_imports_hydra():
    users = {k for k, names in imports().items() for x in names if x.startswith(("hydra", "omega"))}
    assert users == {"config"}


def test_the_theory_loads_no_compiler():
    code = "import sys, u1pymc.theory.catalogue; print(*{'numba', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "\n"
