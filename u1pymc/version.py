"""Which code this is."""

import hashlib
from functools import cache
from pathlib import Path

__version__ = "0.1.0"


@cache
def source_digest(*parts: str) -> str:
    """Hash the named subpackages or modules, so that an edit outdates what they produced."""
    root = Path(__file__).parent
    digest = hashlib.sha256(__version__.encode())
    for part in parts:
        for path in sorted([*root.glob(f"{part}/**/*.py"), *root.glob(f"{part}.py")]):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
