"""Maximum likelihood by damped Newton steps, and the checks that a solution must pass."""

import numpy as np

from moodtrace.arrays import Floats
from moodtrace.surveys.factors.indices import fit_indices
from moodtrace.surveys.factors.likelihood import (
    Free,
    discrepancy,
    expected_hessian,
    gradient_and_hessian,
)
from moodtrace.surveys.factors.model import Failure, Fit, Model, Sample, Status, positive_definite

MOST_STEPS = 300
GRADIENT_TOLERANCE = 1e-9
ROUNDING = 1e-13
DAMPINGS = (1e-9, 1e-4, 1e-3, 1e-2, 0.1, 1.0, 10.0, 1e2, 1e4, 1e6)
LEAST_UNIQUENESS = 1e-4

SINGULAR = Failure(
    Status.NOT_IDENTIFIED, "in these rows an item is constant or follows from the others"
)
TOO_MANY_PARAMETERS = Failure(
    Status.NOT_IDENTIFIED, "it has more parameters than the items have variances and covariances"
)


def estimate(sample: Sample, start: Model, free: Free) -> Fit | Failure:
    """No bounds are set, so that an impossible optimum shows itself as one."""
    model, converged = _minimise(start, free, sample.correlation)
    if not converged:
        return Failure(Status.NOT_CONVERGED, f"no optimum was reached in {MOST_STEPS} steps")
    if not positive_definite(expected_hessian(model, free)):
        return Failure(Status.NOT_IDENTIFIED, "different estimates fit the data equally well")
    if failure := heywood_case(sample, np.where(free.uniqueness, model.uniqueness, np.inf)):
        return failure
    if not positive_definite(model.correlations):
        return Failure(Status.INADMISSIBLE, "the correlations of its factors are impossible")
    if not positive_definite(gradient_and_hessian(model, free, sample.correlation)[1]):
        return Failure(Status.NOT_CONVERGED, "the search stopped at a saddle point")
    return Fit(sample, model.pointing_up(), fit_indices(sample, model, free))


def heywood_case(sample: Sample, uniqueness: Floats) -> Failure | None:
    spent = [sample.items[item] for item in np.flatnonzero(uniqueness <= LEAST_UNIQUENESS)]
    if not spent:
        return None
    reason = f"the residual variance of {', '.join(spent)} is zero or less (a Heywood case)"
    return Failure(Status.INADMISSIBLE, reason)


def _minimise(model: Model, free: Free, observed: Floats) -> tuple[Model, bool]:
    value = discrepancy(model.implied, observed)
    for _ in range(MOST_STEPS):
        gradient, hessian = gradient_and_hessian(model, free, observed)
        curvature, axes = np.linalg.eigh(hessian)
        # Nearly collinear items make the surface steep, and the gradient's rounding with it.
        if np.abs(gradient).max() < GRADIENT_TOLERANCE * max(1.0, np.sqrt(abs(curvature[-1]))):
            return model, True
        for damping in DAMPINGS:
            # Absolute curvature keeps the step downhill where the surface is not convex.
            trial = free.moved(model, -axes @ (gradient @ axes / (np.abs(curvature) + damping)))
            trial_value = discrepancy(trial.implied, observed)
            if trial_value < value + ROUNDING:
                model, value = trial, trial_value
                break
        else:
            break
    return model, False
