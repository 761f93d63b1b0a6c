"""Imports point one way, and the digest of a step's code sees all of them."""

import ast

from moodtrace.steps.runtime.code import modules_used
from moodtrace.resources import PACKAGE

STAGES = [
    "readers",
    "features",
    "windows",
    "statistics",
    "models",
    "figures",
    "report",
    "plan",
    "steps",
]


def imports():
    for path in PACKAGE.rglob("*.py"):
        module = ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(
            ".__init__"
        )
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and (
                node.level or node.module.startswith("moodtrace")
            ):
                assert not node.level, f"{module} has a relative import"
                for name in (node.module, *(f"{node.module}.{alias.name}" for alias in node.names)):
                    if PACKAGE.parent.joinpath(*name.split(".")).with_suffix(".py").is_file():
                        yield module, name


def test_no_stage_imports_a_later_one():
    for module, imported in imports():
        first, second = (name.split(".")[1] if "." in name else "" for name in (module, imported))
        if first in STAGES and second in STAGES:
            assert STAGES.index(second) <= STAGES.index(first), f"{module} imports {imported}"


def test_the_code_digest_follows_every_import():
    for module, imported in imports():
        assert imported in modules_used(module), f"{module} imports {imported}"
