"""Imports point one way, and the digest of a step's code sees all of them."""

import ast
import subprocess
import sys

from moodtrace.resources import PACKAGE
from moodtrace.steps.runtime.code import modules_used

STAGES = [
    "readers",
    "features",
    "windows",
    "statistics",
    "models",
    "figures",
    "report",
    "steps",
]


def imports():
    for path in PACKAGE.rglob("*.py"):
        module = ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(
            ".__init__"
        )
        tree = ast.parse(path.read_text())
        tree.body = [each for each in tree.body if "if TYPE_CHECKING" not in ast.unparse(each)[:20]]
        for node in ast.walk(tree):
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


def test_planning_loads_no_slow_library():
    code = "import sys, moodtrace.steps.runtime.start; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"sklearn", "matplotlib", "statsmodels", "xgboost", "scipy.stats"} & set(loaded)


def test_an_edit_to_the_list_of_results_reruns_no_sensor_and_no_model():
    for step in ("features.sensor", "features.daily", "models.fit", "models.permute"):
        assert "moodtrace.tables" not in modules_used(f"moodtrace.steps.{step}")
