from moodtrace.steps.rolling.forecasts import PermuteForecasts, RollForecasts, ScoreForecasts


rule roll_forecasts:
    """Fit and forecast at some steps."""
    input:
        **takes(RollForecasts, sample=rules.pool_windows.output.sample),
    output:
        **makes(RollForecasts),
    log:
        log_of(RollForecasts),
    conda:
        ENVIRONMENT
    resources:
        **needs(minutes=240),
    shell:
        command(RollForecasts)


rule permute_forecasts:
    """Forecast again from features that are shifted in time."""
    input:
        **takes(
            PermuteForecasts,
            sample=rules.pool_windows.output.sample,
            first_part=of_any(PermuteForecasts, "scores"),
        ),
    output:
        **makes(PermuteForecasts),
    log:
        log_of(PermuteForecasts),
    conda:
        ENVIRONMENT
    resources:
        **needs(minutes=240),
    shell:
        command(PermuteForecasts)


rule score_forecasts:
    """Score the rolling forecasts and their baselines."""
    input:
        **takes(
            ScoreForecasts,
            sample=rules.pool_windows.output.sample,
            forecasts=rules.roll_forecasts.output.forecasts,
        ),
    output:
        **makes(ScoreForecasts),
    log:
        log_of(ScoreForecasts),
    conda:
        ENVIRONMENT
    resources:
        **needs(minutes=30),
    shell:
        command(ScoreForecasts)
