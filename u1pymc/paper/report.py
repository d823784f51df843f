"""Running the whole study, and writing its page, figures and tables."""

import base64
import json
import os
import re
import shlex
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import jinja2
from markupsafe import Markup, escape

from u1pymc import plots
from u1pymc.paper.claims import TOLERANCE, Claim, check
from u1pymc.paper.figures import figures
from u1pymc.paper.study import Study
from u1pymc.progress import say
from u1pymc.results.atomic import check_writable, replacing
from u1pymc.results.tables import render
from u1pymc.text import Figure, with_error
from u1pymc.version import __version__

OUT = Path("outputs/paper")


def reproduce(out: str | os.PathLike = OUT, overrides: Sequence[str] = ()) -> list[Claim]:
    """Run every analysis of the paper, or reuse its runs, and write the report into `out`.

    `overrides` may set `seed`, `force` and the `sampler` keys. The result holds each of the
    paper's statements beside ours.
    """
    folder = Path(out).expanduser()
    study = Study(folder / "runs", overrides)
    check_writable(folder / "report.html")
    claims = check(study)
    images = {}
    for name, figure in figures(study):
        png, _ = plots.save(figure, folder / "figures" / name)
        images[name] = base64.b64encode(png.read_bytes()).decode(), figure.get_figwidth()
    _write(folder / "comparison.json", json.dumps([asdict(claim) for claim in claims], indent=2))
    _write(folder / "headline.md", headline(claims, "markdown") + "\n")
    _write(folder / "report.html", _page(study, claims, images))
    say(f"Runs: {len(study.runs)}, of which {len(study.runs) - study.computed} reused")
    for name, run in study.runs.items():
        if run.unconverged:
            say(f"{name} did not converge: {run.unconverged}.")
    return claims


def headline(claims: Sequence[Claim], format: str = "table") -> str:
    """Tabulate the main statements."""
    rows = [
        {
            "statement": claim.statement,
            "paper": claim.paper,
            "u1pymc": claim.ours,
            "difference": Figure(claim.difference or claim.verdict),
        }
        for claim in claims
        if claim.headline
    ]
    return render(rows, format)


def _page(study: Study, claims: Sequence[Claim], images: dict[str, tuple[str, float]]) -> str:
    loader = jinja2.PackageLoader("u1pymc.paper", "")
    templates = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    templates.filters |= {"typeset": _typeset, "file_name": os.path.basename}
    templates.globals["with_error"] = with_error
    return templates.get_template("report.html").render(
        claims=claims,
        images=images,
        runs=study.runs,
        command=shlex.join(["python", "-m", "u1pymc", "paper", *study.overrides]),
        tolerance=TOLERANCE,
        version=__version__,
    )


def _typeset(text: str) -> Markup:
    """Escape text, and give it subscripts and true minus signs."""
    html = re.sub(r"_(G|max)\b|(?<=A)(μτ)", r"<sub>\1\2</sub>", str(escape(text)))
    return Markup(re.sub(r"(?<!\w)-(?=\d)", "−", html))


def _write(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")
