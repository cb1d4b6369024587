"""The page's scripts have no import cycle, so none depends on the browser's evaluation order."""

import re
from graphlib import TopologicalSorter
from importlib.resources import files


def test_the_scripts_have_no_import_cycle():
    scripts = [file for file in (files("bot.playground") / "page").iterdir() if file.name.endswith(".js")]
    imports = {file.name: re.findall(r"""["']\./([\w-]+\.js)["']""", file.read_text("utf-8")) for file in scripts}
    order = list(TopologicalSorter(imports).static_order())  # Raises CycleError, which lists the cycle.
    assert sorted(order) == sorted(imports) and order[-1] == "main.js"
