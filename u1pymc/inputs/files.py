"""Reading users' files, within stated limits."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, ClassVar

import yaml

from u1pymc.errors import InputError

MB = 10**6
MAX_YAML_BYTES = MB // 2
MAX_YAML_VALUES = 100_000


def read_bytes(path: Path, limit: int) -> bytes:
    """Read a regular file of at most `limit` bytes."""
    try:
        if not path.is_file():
            raise InputError(f"{path}: no such file. Check the path.")
        if path.stat().st_size > limit:
            raise InputError(
                f"{path} is over the limit of {limit / MB:g} MB. Is it the right file?"
            )
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None


def read_text(path: Path, limit: int) -> str:
    """Read a UTF-8 file of at most `limit` bytes."""
    try:
        return read_bytes(path, limit).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


class _Loader(yaml.SafeLoader):
    """Leaves scalars as text for the schema, since YAML 1.1 reads `010` as 8 and `NO` as false.

    A key left empty gets empty text, which tells it from a deliberate `null`.
    """

    yaml_implicit_resolvers: ClassVar = {  # type: ignore[misc]
        first: [(tag, form) for tag, form in resolvers if tag.endswith((":null", ":merge"))]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
        if first
    }


def _nodes(node: yaml.Node) -> Iterator[yaml.Node]:
    yield node
    if isinstance(node, yaml.CollectionNode):
        for child in node.value:
            yield from _nodes(child[1] if isinstance(node, yaml.MappingNode) else child)


def _check_keys(node: yaml.MappingNode) -> None:
    seen = set()
    for key, _ in node.value:
        if not isinstance(key, yaml.ScalarNode) or not key.tag.endswith((":str", ":merge")):
            raise yaml.MarkedYAMLError(problem="a key must be a name", problem_mark=key.start_mark)
        if key.value in seen:
            problem = f"duplicate key {key.value!r}: keep one of the two"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
        seen.add(key.value)


def _parse(text: str) -> Any:
    loader = _Loader(text)
    root = loader.get_single_node()
    if root is None:
        return None
    nodes = list(islice(_nodes(root), MAX_YAML_VALUES + 1))
    if len(nodes) > MAX_YAML_VALUES:
        raise yaml.YAMLError(f"it holds over {MAX_YAML_VALUES:,} values")
    for node in nodes:
        if isinstance(node, yaml.MappingNode):
            _check_keys(node)
    return loader.construct_document(root)


def read_yaml(path: Path) -> dict[str, Any]:
    """Read a YAML mapping whose scalars are text or None."""
    text = read_text(path, MAX_YAML_BYTES)
    try:
        content = _parse(text)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        problem = error.problem or ""
        remedy = "Indent with spaces, not tabs" if "'\\t'" in problem else "Correct the YAML there"
        raise InputError(f"{path}, line {line}: {problem}. {remedy}.") from None
    except RecursionError:
        raise InputError(f"{path} is nested too deeply. Flatten it.") from None
    except (yaml.YAMLError, ValueError, KeyError) as error:
        raise InputError(f"{path} is not usable YAML: {str(error).splitlines()[0]}.") from None
    if content and not isinstance(content, dict):
        raise InputError(f"{path} must hold `key: value` lines, with a space after each colon.")
    return content or {}
