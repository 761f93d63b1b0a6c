"""`python -P launch.py MODULE ...` is `python -m MODULE ...` with this copy of the package.

So jobs run the code that was planned with, whatever is installed. The folder above stays off the
path, as after an install it holds libraries that would hide those of a conda environment.
"""

import runpy
import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

if __name__ == "__main__":
    found = spec_from_file_location("moodtrace", Path(__file__).with_name("__init__.py"))
    assert found and found.loader
    sys.modules["moodtrace"] = package = module_from_spec(found)
    found.loader.exec_module(package)
    runpy.run_module(sys.argv.pop(1), run_name="__main__")
