"""What a module does, apart from its wording: its syntax tree without docstrings and messages.

Text counts as a message only if it is seen to be raised, said, or returned as a sentence. Any
other text may be a key, and is kept.
"""

import ast
import re
from collections.abc import Iterator
from typing import Any

SAYING = ("say", "report", "warn", "print")
SENTENCE = re.compile(r"[A-Za-z]{2,} [a-z]+ [a-z]{2,}")


class Syntax:
    """A parsed module."""

    def __init__(self, text: bytes, name: str) -> None:
        self.tree = ast.parse(text, name)
        self.parents = {
            child: node for node in ast.walk(self.tree) for child in ast.iter_child_nodes(node)
        }

    def imports(self, home: str) -> Iterator[tuple[str, str]]:
        """Give each imported name, dotted, with the module that it is taken from.

        `home` is this module's name, ending in `.__init__` for a package.
        """
        for node in self.parents:
            if isinstance(node, ast.Import):
                yield from ((alias.name, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                module = ".".join(filter(None, [*home.split(".")[: -node.level], node.module]))
                yield from ((f"{module}.{alias.name}", module) for alias in node.names)

    def outline(self) -> str:
        """Write the tree without its wording, alike under every version of Python."""
        return ascii(self._outline(self.tree))

    def _outline(self, node: Any) -> Any:
        if isinstance(node, list):
            return [self._outline(item) for item in node if not _is_inert(item)]
        if not isinstance(node, ast.AST):
            return node
        if self._is_message(node):
            acting = (x for x in ast.walk(node) if isinstance(x, ast.Call | ast.NamedExpr))
            return "message", self._outline(list(acting))
        fields = {name: self._outline(value) for name, value in ast.iter_fields(node)}
        return type(node).__name__, {k: v for k, v in fields.items() if v not in (None, [])}

    def _is_message(self, node: ast.AST) -> bool:
        pieces = node.values if isinstance(node, ast.JoinedStr) else [node]
        text = "".join(
            x.value if isinstance(x, ast.Constant) and isinstance(x.value, str) else "x"
            for x in pieces
        )
        return " " in text and self._is_shown(node, bool(SENTENCE.search(text)), ())

    def _is_shown(self, node: ast.AST, is_sentence: bool, names: tuple[str, ...]) -> bool:
        """Follow a value to where it ends. `names` are the variables that it has been through."""
        match parent := self.parents[node]:
            case ast.Return() | ast.Yield():
                return is_sentence
            case ast.Call(func=function) if node is not function:
                called = getattr(function, "id", None) or getattr(function, "attr", None)
                return called in SAYING or isinstance(self.parents[parent], ast.Raise)
            case ast.IfExp(test=test) if node is not test:
                return self._is_shown(parent, is_sentence, names)
            case ast.BinOp(op=ast.Add()) | ast.BoolOp() | ast.JoinedStr() | ast.FormattedValue():
                return self._is_shown(parent, is_sentence, names)
            case ast.Assign(targets=[ast.Name(id=name)]):
                uses = self._uses(name, parent)
                return name in names or (
                    bool(uses) and all(self._is_shown(x, is_sentence, (*names, name)) for x in uses)
                )
        return False

    def _uses(self, name: str, scope: ast.AST) -> list[ast.Name]:
        """List where a variable is read, or nothing if other modules may read it too."""
        while not isinstance(scope, ast.FunctionDef | ast.ClassDef | ast.Module):
            scope = self.parents[scope]
        nodes = list(ast.walk(scope))
        is_private = isinstance(scope, ast.Module) and name.startswith("_")
        is_local = isinstance(scope, ast.FunctionDef) and not any(
            isinstance(x, ast.Global | ast.Nonlocal) for x in nodes
        )
        named = [x for x in nodes if isinstance(x, ast.Name) and x.id == name]
        return [x for x in named if isinstance(x.ctx, ast.Load) and (is_private or is_local)]


def _is_inert(node: Any) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
