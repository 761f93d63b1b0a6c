"""Single stages of the workflow, for data that are already in memory."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from moodtrace.api.names import chosen
from moodtrace.errors import InputError, NotPossible
from moodtrace.features import SENSORS
from moodtrace.features import load_sensor as _load_sensor
from moodtrace.features.sensor import Sensor
from moodtrace.models import model_entry
from moodtrace.windows.sample import Sample

if TYPE_CHECKING:
    from moodtrace.models.evaluate import Grids, Predictors
    from moodtrace.models.scoring.results import Results
    from moodtrace.models.validation.design import Procedure


def load_sensor(name: str) -> Sensor:
    """A sensor, whose `daily(frame, clock, **settings)` computes one person's features by date.

    It sees that stream alone. The workflow also judges from the other streams when the device was
    watching, so `Study.daily` can have other days empty.

    Args:
        name: A stream of [Features](features.md), such as `"screen"` or `"location"`.

    Examples:
        >>> raw = "work/example/cohorts/main/raw"
        >>> person = next(moodtrace.read("screen", format="aware", path=raw))
        >>> days = moodtrace.load_sensor("screen").daily(person.frame, person.clock)
        >>> "screen_on_minutes" in days
        True
    """
    return _load_sensor(chosen("sensor", name, SENSORS))


def cross_validate(
    sample: Sample,
    models: str | Sequence[str],
    procedure: "Procedure | None" = None,
    grids: "Grids | None" = None,
    metric: str | None = None,
    *,
    predictors: "Predictors | None" = None,
    baselines: tuple[str, ...] = (),
) -> "Results":
    """The workflow's nested cross-validation, in which all that is learned stays inside the fold.

    It is for exploring. The baseline of demographics, the permutation test and the audit, on which
    the report's claim rests, come only with a run.

    Args:
        sample: From `Analysis.sample`, or your own.
        models: One or more [models](models.md), by name or by a scikit-learn import path.
        procedure: How rows are split and prepared. By default people are held out, in ten folds.
        grids: By model, the values to try in place of a hyperparameter's usual ones.
        metric: What the inner folds optimise; by default `"auc"`, or `"mae"` without classes.
        predictors: A list of features and a list of columns of `sample.people`. The default is
            all of `sample.features`.
        baselines: More baselines for classes: `"majority"` and `"random"`.

    Returns:
        The tables `performance`, `predictions`, `folds`, `comparisons` and `paired_differences`,
        as attributes.

    Examples:
        >>> analysis = study.analysis("depression")
        >>> results = moodtrace.cross_validate(analysis.sample(), "lasso", analysis.procedure())
        >>> results.performance.query("model == 'lasso' and metric == 'auc'").shape[0]
        1
    """
    from moodtrace.models.evaluate import cross_validate as nested

    if sample.classes and "class" not in sample.rows:
        raise InputError(
            f"The sample has {len(sample.classes)} classes. Set one against the rest, as with "
            f"sample.with_outcome('{sample.leading_outcome}')."
        )
    names = [models] if isinstance(models, str) else models
    try:
        for name in names:
            model_entry(name)
    except ValueError as error:
        raise InputError(str(error)) from None
    if procedure and procedure.published.regularity == "week":
        sample = sample.under(procedure.protocol)
    try:
        return nested(
            sample, names, procedure, grids, metric, predictors=predictors, baselines=baselines
        )
    except NotPossible as reason:
        raise InputError(f"No model can be fitted: {reason}.") from None
