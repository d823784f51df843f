"""Filling in `${...}`."""

import re
import threading
from typing import Any

from hydra.core.hydra_config import HydraConfig
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import GrammarParseError, InterpolationResolutionError

from u1pymc.errors import InputError

LOCK = threading.RLock()
"""Hydra keeps its state in globals."""


def refusal(error: Exception, key: str = "") -> str:
    """Put an error of OmegaConf in one line."""
    reason = str(error).partition("\n")[0]
    if not isinstance(error, GrammarParseError | InterpolationResolutionError):
        return reason
    key = key or error.full_key or "a value"
    return rf"{key}: cannot fill in ${{...}}: {reason}. Correct it, or write \${{ to keep the text."


def over(defaults: Any, given: Any) -> Any:
    """Fill in what is absent or null, in plain dicts, since OmegaConf takes no subclass."""
    if isinstance(given, dict):
        usual = defaults if isinstance(defaults, dict) else {}
        return usual | {key: over(usual.get(key), value) for key, value in given.items()}
    return defaults if given is None else given


def _resolved(written: Any, parent: Any, key: str) -> Any:
    if "${" not in repr(written):
        return written
    node = parent[key]
    if isinstance(written, dict):
        return {name: _resolved(value, node, name) for name, value in written.items()}
    return OmegaConf.to_container(node, resolve=True) if OmegaConf.is_config(node) else node


def interpolate(tree: dict[str, Any], context: dict[str, Any], memory: DictConfig) -> Any:
    """Resolve a tree, in which `context` fills the gaps. `memory` keeps `${now:...}` the same."""
    if "${" not in repr(tree):
        return tree
    whole = over(context, tree)
    if "${" not in repr(tree.get("data")) and not re.search(r"\$\{[^}]*data", repr(tree)):
        del whole["data"]  # OmegaConf is slow on its tables.
    with LOCK:
        shared = HydraConfig.instance()
        theirs = shared.cfg
        try:
            config: Any = OmegaConf.create(whole)
            shared.cfg = config
            OmegaConf.copy_cache(memory, config)
            resolved = {key: _resolved(value, config, key) for key, value in tree.items()}
        except (GrammarParseError, InterpolationResolutionError) as error:
            raise InputError(refusal(error)) from None
        finally:
            shared.cfg = theirs
    OmegaConf.copy_cache(config, memory)
    return resolved


def as_written(config: Any, written: Any) -> Any:
    """Put back into a resolved config the interpolations that it was written with."""
    if isinstance(config, dict) and isinstance(written, dict):
        return {key: as_written(value, written.get(key)) for key, value in config.items()}
    return written if "${" in repr(written) else config
