"""Finding the runs that a comparison is about."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from u1pymc.errors import InputError
from u1pymc.results.corrections import superseded
from u1pymc.results.identity import code_digest
from u1pymc.results.reading import Header, Source, is_path, parse_header, read_attrs, read_header


def gather(results: Any) -> tuple[list[Header], list[str]]:
    """Read the headers of a dict, list, folder or single result, with notes on files left out.

    A dict's keys replace the models' names. Where results from before and after a correction of
    the shipped data meet, a note says so, and the older ones' data are renamed.
    """
    if is_path(results) or hasattr(results, "attrs"):
        results = [results]
    runs: list[Header] = []
    notes: list[str] = []
    if isinstance(results, Mapping):
        runs = [replace(read_header(r), model=str(n), label=str(n)) for n, r in results.items()]
    else:
        for source in results:
            if is_path(source) and os.path.isdir(folder := Path(source).expanduser()):
                runs += _read_folder(folder, notes)
            else:
                runs.append(read_header(source))
        runs = list({run.run_hash: run for run in runs}.values())
    if not runs:
        raise InputError("There is nothing to compare. Give result files, or a folder of them.")
    old = {run.run_hash for _, before in superseded(runs) for run in before}
    notes += _corrections(runs)
    return [
        replace(run, data=f"{run.data} (before correction)") if run.run_hash in old else run
        for run in runs
    ], notes


def lone_scan(results: Any) -> Source | None:
    """Give the scan, if that is all that `results` holds."""
    only = results[0] if isinstance(results, list | tuple) and len(results) == 1 else results
    readable = os.path.isfile(Path(only).expanduser()) if is_path(only) else hasattr(only, "attrs")
    return only if readable and read_attrs(only)["kind"] == "scan" else None


def split_scans(paths: Sequence[str]) -> tuple[list[Path], list[str]]:
    """Give the scans among some files and folders, and the paths that hold anything else."""
    scans, rest = [], []
    for path in paths:
        place = Path(path).expanduser()
        files = _files(place) if os.path.isdir(place) else [place]
        scans += (found := [file for file in files if lone_scan(file)])
        if not found or found != files:
            rest.append(path)
    return list(dict.fromkeys(scans)), rest


def different_data(first: Header, second: Header, remedy: str) -> InputError:
    """Build the refusal to set evidences from different data against each other."""
    names = " and ".join(f"{run.origin} (data={run.data})" for run in (first, second))
    one, other = first.description, second.description
    lines = [
        f"  {key}: {one.get(key, 'not measured')}  |  {other.get(key, 'not measured')}"
        for key in {**one, **other}
        if one.get(key) != other.get(key)
    ] or [f"  their numbers (hashes {first.data_hash[:8]} and {second.data_hash[:8]})"]
    opening = f"Evidences from different data cannot be compared. {names} differ in:"
    return InputError("\n".join([opening, *lines, *(_corrections([first, second]) or [remedy])]))


def _corrections(runs: Sequence[Header]) -> list[str]:
    """Explain why results of one preset or bound have different data."""
    return [
        f"The {correction.subject} was corrected after {_names(old)} ran: {correction.change}. "
        "Run again, and leave the older results out."
        for correction, old in superseded(runs)
    ]


def _names(runs: Sequence[Header]) -> str:
    names = [Path(run.path).name or run.model for run in runs]
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if names[3:] else "")


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*.nc") if not path.name.startswith("."))


def _read_folder(folder: Path, notes: list[str]) -> list[Header]:
    files = _files(folder)
    runs = [parse_header(attrs) for attrs in map(read_attrs, files) if attrs["kind"] == "run"]
    if not runs:
        raise InputError(f"{folder} holds no run's result (.nc). Give a folder that does.")
    ranked = sorted(runs, key=lambda run: (run.code_hash == code_digest(), run.created_at))
    newest = {(r.model, r.data_hash, frozenset(r.settings.items())): r for r in ranked}.values()
    kept = {run.run_hash for run in newest}
    if stale := _names([run for run in runs if run.run_hash not in kept]):
        notes.append(f"Left out, since {folder} holds newer results of the same runs: {stale}.")
    return sorted(newest, key=lambda run: run.path)
