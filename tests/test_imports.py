"""Importing moodtrace into a notebook changes nothing else in it."""

import os
import subprocess
import sys

from moodtrace.resources import PACKAGE

# The libraries come first, since what they set on import is not ours.
SCRIPT = """
import ast, csv, importlib, logging, os, pathlib, sys, warnings

package = pathlib.Path(sys.argv[1])
paths = sorted(package.rglob("*.py"))
for node in (node for path in paths for node in ast.parse(path.read_text()).body):
    if isinstance(node, ast.Import | ast.ImportFrom) and "moodtrace" not in ast.unparse(node):
        exec(ast.unparse(node), {})

import jax, matplotlib, numpy, pandas, pyarrow, sklearn

switched = []
# Arrow cannot be asked for this one.
pyarrow.enable_signal_handlers = switched.append

def settings():
    return {
        "csv": csv.field_size_limit(),
        "environment": dict(os.environ),
        "jax": dict(jax.config.values),
        "logging": (logging.root.level, list(logging.root.handlers)),
        "matplotlib": matplotlib.rcParams.copy(),
        "numpy": (numpy.geterr(), numpy.get_printoptions()),
        "pandas": repr(pandas.options.d),
        "pyarrow": (pyarrow.cpu_count(), pyarrow.io_thread_count(), list(switched)),
        "sklearn": sklearn.get_config(),
        "warnings": list(warnings.filters),
    }

before = settings()
for path in paths:
    name = ".".join(path.relative_to(package.parent).with_suffix("").parts)
    importlib.import_module(name.removesuffix(".__init__"))
print(sorted(name for name, now in settings().items() if repr(now) != repr(before[name])))
"""


def test_importing_every_module_changes_no_global_setting():
    # Another test may have left a variable in this process, which would hide its being set again.
    environment = {"PATH": os.environ["PATH"], "PYTHONPATH": str(PACKAGE.parent)}
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT, PACKAGE], env=environment, capture_output=True, text=True
    )
    assert done.stdout.strip() == "[]", done.stderr
