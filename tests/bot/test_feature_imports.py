"""A feature imports only names in another feature's `__all__`.

import-linter enforces the layers, but cannot express this rule for all features at once.
"""

import ast
from pathlib import Path

from bot import features

FEATURES_DIRECTORY = Path(features.__file__).parent


def iter_imported_names(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_a_feature_imports_only_names_that_another_exports():
    imported_names = {
        tuple(name.split(".", 3)[2:])
        for file in FEATURES_DIRECTORY.glob("*/**/*.py")
        for name in iter_imported_names(file)
        if name.startswith("bot.features.") and name.split(".")[2] != file.relative_to(FEATURES_DIRECTORY).parts[0]
    }
    exported_names = {
        (name, export) for name, *_ in imported_names for export in getattr(getattr(features, name), "__all__", ())
    }
    assert imported_names and imported_names <= exported_names
