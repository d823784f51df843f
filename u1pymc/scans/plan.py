"""A scan, ready to run: its assignments, what identifies it, and its limits."""

import hashlib
import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from u1pymc.digests import source_digest
from u1pymc.errors import InputError
from u1pymc.results import identity
from u1pymc.results.destination import Destination
from u1pymc.results.identity import Value, assignments, run_key, settings
from u1pymc.running import output_path
from u1pymc.scans.space import Space, enumerate_charges, fixed_model, survey
from u1pymc.scans.textures import Charges
from u1pymc.spec import CHARGE_KEYS, Spec
from u1pymc.text import slug

MOST = 2_000_000
MOST_PER_SHARD = 100_000
USUAL_SHARD = 5_000
SECONDS_EACH = 0.2
"""A rough CPU time, for telling users the size of a scan that is refused."""
SOURCES = (*identity.SOURCES, "scans.working")


@dataclass(frozen=True)
class Plan:
    """What a scan is to compute."""

    spec: Spec
    space: Space
    charges: Charges
    key: str
    """A hash of all that changes the result. The charge prior does not."""
    settings: Mapping[str, Value]
    """What to compare, to tell a user why two keys differ."""
    code: str
    """The hash of the code, which is part of the key."""

    def check_code(self) -> None:
        """Refuse to go on with modules that were edited before they came to be loaded."""
        if source_digest(*SOURCES) != self.code:
            raise InputError("u1pymc's source was edited as the scan began. Run it again.")

    @property
    def destination(self) -> Destination:
        """Where the result goes."""

        def change(attrs: Mapping[str, Any]) -> str:
            return self.difference(json.loads(attrs["settings"]))

        name = f"{slug(self.spec.model.name)}-scan-{self.key}.nc"
        return Destination(
            "scan", self.key, output_path(self.spec, name), name, self.spec.force, change
        )

    @property
    def path(self) -> Path:
        """The result file."""
        return self.destination.path

    def difference(self, other: Mapping[str, Value]) -> str:
        """Say what another problem's settings have that these do not."""
        changed = {key: value for key, value in other.items() if self.settings.get(key) != value}
        return assignments(changed) or "from another version of the code, or with other labels"


def pose(spec: Spec, shards: int) -> Plan:
    """Enumerate a scan that will be split into `shards`, unless it is too large."""
    space, listed, size = survey(spec)
    check_size(size, shards)
    charges = enumerate_charges(spec, space, listed)
    first = replace(spec, model=fixed_model(spec.model, charges[0], space.rule))
    digest = hashlib.sha256(charges.astype("<f8").tobytes()).hexdigest()
    code = source_digest(*SOURCES)
    content = run_key(first), space.as_stored(), digest, code
    key = hashlib.sha256(json.dumps(content).encode()).hexdigest()[:12]
    own = {k: v for k, v in settings(spec).items() if k.split(".")[-1] not in CHARGE_KEYS}
    own |= {"model": spec.model.name, "data": spec.data.name, "data_hash": spec.data.digest[:8]}
    if listed:
        own["scan.file"] = f"{len(charges)} assignments with hash {digest[:8]}"
    else:
        own |= {"scan.n_min": spec.scan.n_min, "scan.n_max": spec.scan.n_max}
    return Plan(spec, space, charges, key, own, code)


def check_size(size: int, shards: int) -> None:
    """Refuse more assignments than can be finished."""
    cost = f"up to {size:,} assignments to do, some {size * SECONDS_EACH / 3600:,.0f} CPU hours"
    smaller = "Lower scan.n_max, fix a field, or shorten the list"
    if size > MOST:
        raise InputError(
            f"The scan has {cost}, which is over the limit of {MOST:,} with any scan.shards. "
            f"{smaller}. To cover it all, shard a scan for each fixed choice of one field."
        )
    if size > shards * MOST_PER_SHARD:
        count = math.ceil(size / USUAL_SHARD)
        raise InputError(
            f"The scan has {cost}, which is over the limit of {MOST_PER_SHARD:,} for one shard. "
            f"{smaller}. Or split it: add scan.shards={count} with hydra/launcher=submitit_slurm, "
            f"or run each of scan.shard=0 to {count - 1} yourself."
        )
