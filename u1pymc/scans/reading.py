"""A scan's file, as an xarray dataset."""

import json

import numpy as np
import xarray as xr

from u1pymc.errors import InputError
from u1pymc.results.reading import Source, is_path, load, read_attrs
from u1pymc.scans.passes import Finding
from u1pymc.scans.space import Space
from u1pymc.scans.textures import Charges
from u1pymc.theory.catalogue import FIELDS, theory_of


def read_scan(source: Source) -> xr.Dataset:
    """Load a scan from its path, or check one that is loaded."""
    attrs = read_attrs(source)
    name = attrs.get("path", "This result")
    if attrs["kind"] != "scan":
        raise InputError(f"{name} holds a single run, not a scan. Give a file that scan wrote.")
    scan = load(source) if is_path(source) else source
    needed = ["space", "config", "pass", *Finding._fields]
    if {"space", "config"} <= attrs.keys():
        needed += [x.charges for x in space_of(scan).theory.fields.values()]
    if missing := [key for key in needed if key not in scan and key not in attrs]:
        raise InputError(f"{name} is a damaged scan, with no {missing[0]}. Run it again.")
    return scan


def space_of(scan: xr.Dataset) -> Space:
    """Give what a scan covers."""
    stored = json.loads(scan.attrs["space"])
    fields = [name for name, field in FIELDS.items() if field.charges in scan]
    model = json.loads(scan.attrs["config"])["model"]
    given = (model.get(key) or () for key in ("powers", "flavons"))
    return Space(theory_of(fields, stored.pop("mechanism"), *given), **stored)


def ordering_of(scan: xr.Dataset) -> dict[str, str]:
    """Give the mass ordering as a setting, if the model has one."""
    return {"ordering": scan.attrs["ordering"]} if space_of(scan).theory.has_ordering else {}


def charges_of(scan: xr.Dataset) -> Charges:
    """Give the charges of every field, with zero for a missing generation."""
    fields = space_of(scan).theory.fields.values()
    each = (
        scan[x.charges].broadcast_like(scan.generation).transpose("assignment", ...) for x in fields
    )
    return np.nan_to_num(np.stack(list(each), axis=1, dtype=float))
