"""Reading result files: the header alone, a few variables, or the whole for ArviZ."""

import json
import mmap
import os
import stat
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import netCDF4
from numpy.typing import NDArray

from u1pymc.environment import require_memory
from u1pymc.errors import InputError
from u1pymc.results.changes import stored_changes
from u1pymc.results.identity import Value

FORMAT_VERSION = 1

Result = Any
"""ArviZ's container: `arviz.InferenceData` before ArviZ 1, and `xarray.DataTree` since."""
Source = Any
"""A `Result`, or the path of its file."""


class DamagedError(InputError):
    """A file that can be read, and holds no whole result."""


@dataclass(frozen=True)
class Header:
    """What a result's root attributes say."""

    model: str
    label: str
    log_evidence: float
    error: float
    orderings: Mapping[str, tuple[float, float]]
    excluded: str
    unconverged: str
    notes: tuple[str, ...]
    settings: Mapping[str, Value]
    data: str
    data_hash: str
    description: Mapping[str, str]
    references: tuple[str, ...]
    run_hash: str
    code_hash: str
    created_at: str
    path: str
    changes: Mapping[str, Value]
    """The config keys in which the run departs from the model and data that it names."""

    @property
    def origin(self) -> str:
        """What messages call the result: its file, or its model if it has none."""
        return self.path or self.model


def is_path(source: Source) -> bool:
    """Tell a path from a loaded result."""
    return isinstance(source, str | os.PathLike)


@contextmanager
def opened(path: str | os.PathLike) -> Iterator[netCDF4.Dataset]:
    """Open a run or a scan. Refuse a file that is missing, broken, foreign or too new."""
    content = _mapped(path)
    try:
        with netCDF4.Dataset("result", memory=content) as root:
            root.set_auto_mask(False)
            _check_version(root.__dict__, str(path))
            yield root
    except (OSError, RuntimeError) as error:
        # HDF5 reports a want of memory as it does damage.
        require_memory(16)
        raise DamagedError(
            f"{path} cannot be read as NetCDF ({getattr(error, 'strerror', error)}). "
            "If it is a damaged result, copy it again or repeat its run."
        ) from None


def _mapped(path: str | os.PathLike) -> mmap.mmap | bytes:
    """Give a file's bytes. HDF5 would lock it, and report any fault of the disk as damage."""
    file = Path(path).expanduser()
    remedy = "Give the path of a result file (.nc)."
    try:
        if not stat.S_ISREG((status := file.stat()).st_mode):
            raise InputError(f"{path} is not a file. {remedy}")
        with file.open("rb") as stream:
            return mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) if status.st_size else b""
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"{path} does not exist. {remedy}") from None
    except OSError as error:
        raise InputError(
            f"Cannot read {path}: {error.strerror}. Put that right; the file may well be sound."
        ) from None


def read_attrs(source: Source) -> dict[str, Any]:
    """Read the root attributes of a run or a scan, and add its `path`."""
    if is_path(source):
        with opened(source) as root:
            return root.__dict__ | {"path": str(source)}
    attrs = dict(getattr(source, "attrs", None) or {})
    _check_version(attrs, f"This {type(source).__name__}")
    return attrs


def read_header(source: Source) -> Header:
    """Read a run's header, and none of its draws."""
    return parse_header(read_attrs(source))


def parse_header(attrs: Mapping[str, Any]) -> Header:
    """Interpret a run's root attributes."""
    path = attrs.get("path", "")
    name = path or "This result"
    if attrs["kind"] != "run":
        raise InputError(
            f"{name} holds a {attrs['kind']}, not a single run. Give a run's file, or read it "
            f"with: u1pymc scan {path or 'FILE'}"
        )
    texts = ("model", "label", "excluded", "unconverged", "data", "data_hash", "run_hash")
    try:
        return Header(
            log_evidence=float(attrs["log_evidence"]),
            error=float(attrs["log_evidence_error"]),
            orderings={
                o: (float(attrs[f"log_evidence_{o}"]), float(attrs[f"log_evidence_error_{o}"]))
                for o in ("normal", "inverted")
                if f"log_evidence_{o}" in attrs
            },
            notes=tuple(attrs["notes"].splitlines()),
            settings=json.loads(attrs["settings"]),
            description=json.loads(attrs["data_description"]),
            references=tuple(attrs["data_references"].splitlines()),
            path=path,
            changes=stored_changes(attrs),
            **{name: attrs[name] for name in (*texts, "code_hash", "created_at")},
        )
    except (KeyError, ValueError) as error:
        raise DamagedError(f"{name} has a damaged header ({error}). Run it again.") from None


def read_draws(
    source: Source, names: Iterable[str], group: str = "posterior"
) -> dict[str, NDArray]:
    """Read those of the named variables that the group holds, with shape (chain, draw, ...)."""
    if not is_path(source):
        held = source[group] if group in source else ()  # noqa: SIM401
        return {name: source[group][name].values for name in names if name in held}
    with opened(source) as root:
        variables = root[group].variables if group in root.groups else {}
        return {name: variables[name][...] for name in names if name in variables}


def load(path: str | os.PathLike) -> Result:
    """Read a whole result into the installed ArviZ's container, and close the file.

    `.attrs` holds `log_evidence`, `log_evidence_error` and the rest of the header, and `path`.
    A scan is an `xarray.Dataset`.
    """
    import xarray as xr

    with opened(path) as root:
        groups = {"/": root, **root.groups}
        stores = {name: xr.backends.NetCDF4DataStore(group) for name, group in groups.items()}
        tree = xr.DataTree.from_dict({n: xr.open_dataset(s).load() for n, s in stores.items()})
    for node in tree.subtree:
        node.set_close(None)
    tree.attrs["path"] = str(path)
    return tree.to_dataset() if tree.attrs["kind"] == "scan" else container(tree)


def container(tree: Any) -> Result:
    """Give a DataTree as the installed ArviZ's own container."""
    if not version("arviz").startswith("0."):
        return tree
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        import arviz

    return arviz.InferenceData.from_datatree(tree)


def _check_version(attrs: Mapping[str, Any], name: str) -> None:
    found = str(attrs.get("format_version"))
    if found.isdigit() and int(found) > FORMAT_VERSION:
        raise InputError(
            f"{name} has format_version {found}, and this u1pymc reads up to {FORMAT_VERSION}. "
            "Upgrade u1pymc to read it."
        )
    if found != str(FORMAT_VERSION) or "kind" not in attrs:
        raise DamagedError(f"{name} is not a u1pymc result. Give one that a run has written.")
