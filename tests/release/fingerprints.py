"""Hashes of the migrations. They change with a migration's behaviour, but not with its names or comments."""

import ast
import builtins
import hashlib
import inspect

from data.migration_runner import RecalculationMigration
from data.migrations import MIGRATIONS


def compute_fingerprints():
    return [hashlib.sha256(_describe_migration(migration).encode()).hexdigest()[:16] for migration in MIGRATIONS]


def _describe_migration(migration):
    if isinstance(migration, RecalculationMigration):  # It runs the current code, so only its position is fixed.
        return "recalculation"
    if isinstance(migration, str):
        return migration
    return describe_source(inspect.getsource(inspect.getmodule(migration)))


def describe_source(source):
    """Return the node types, literals and library names in `source`, without imports, docstrings or our own names."""
    return " ".join(_iter_tokens(ast.parse(source)))


def _iter_tokens(node):
    match node:
        case ast.Import() | ast.ImportFrom() | ast.Expr(value=ast.Constant(value=str())):
            return
        case ast.Constant(value=value):
            yield repr(value)
        case ast.Name(id=name) if name in vars(builtins):
            yield name
        case ast.Attribute(attr=name) if ast.unparse(node.value) != "tx":
            yield name
        case _:
            yield type(node).__name__
    for child in ast.iter_child_nodes(node):
        yield from _iter_tokens(child)
