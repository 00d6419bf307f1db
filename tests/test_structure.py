"""What keeps the package readable, beyond the layers that `lint-imports` holds."""

import ast
import graphlib
from collections import defaultdict
from pathlib import Path

import grimp

ROOT = Path(__file__).parent.parent


def test_no_module_imports_one_that_imports_it():
    graph = grimp.build_graph("notetui", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    # The top of the package only passes on the public names, at their first use.
    imports["notetui"] = set()
    assert len(list(graphlib.TopologicalSorter(imports).static_order())) == len(graph.modules)


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for file in (ROOT / "notetui").rglob("*.py"):
        for node in ast.parse(file.read_text("utf-8")).body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                homes[node.name].append(file.relative_to(ROOT).as_posix())
    assert {name: files for name, files in homes.items() if len(files) > 1} == {}
