"""The versions of the software that a run rests on."""

import platform
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version

from moodtrace import __version__

_LIBRARIES = (
    "snakemake numpy pandas pyarrow scipy scikit-learn imbalanced-learn xgboost xgboost-cpu "
    "statsmodels shap numpyro jax librosa matplotlib tzdata"
)


def versions() -> dict[str, str]:
    found = {"moodtrace": __version__, "Python": platform.python_version()}
    for name in _LIBRARIES.split():
        with suppress(PackageNotFoundError):
            found[name] = version(name)
    return found
