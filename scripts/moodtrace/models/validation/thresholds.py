"""A classifier's probabilities, and the threshold above which they are called positive."""

import numpy as np

from moodtrace.arrays import Floats
from moodtrace.models.scoring.metrics import DECIMALS, OWN_CUT
from moodtrace.models.validation.calibration import Calibration


def with_threshold(
    output: Floats, calibration: Calibration | None, *, own_cut: bool
) -> dict[str, Floats | float]:
    """The threshold is the prevalence, which is best for sensitivity plus specificity.

    With `own_cut` it is what an output of 0.5 becomes, so that the calls are the model's own.
    """
    if calibration is None:
        return {"predicted": output, "uncalibrated": output, "threshold": OWN_CUT}
    predicted, threshold = calibration(output), calibration.prevalence
    if own_cut:
        threshold = float(calibration(np.array([OWN_CUT]))[0])
        # A flat calibration must not bring a positive call within rounding of the threshold.
        least = np.where(output > OWN_CUT, threshold + 2 * 10.0**-DECIMALS, 0)
        predicted = np.maximum(predicted, least)
    return {"predicted": predicted, "uncalibrated": output, "threshold": threshold}
