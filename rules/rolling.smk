rule read_moments:
    """The sensors' features over the hour up to each answer."""
    input:
        unpack(plan.moment_inputs),
        spec=spec("moments", "{analysis}"),
    output:
        moments=f"{ANALYSIS}/moments.pickle",
    log:
        f"{LOGS}/moments/{{analysis}}.log",
    conda:
        ENVIRONMENT
    params:
        command=plan.command,
    shell:
        "{params.command:q} output:log={log:q}"


rule roll_forecasts:
    """Fit and forecast at some steps."""
    input:
        spec=spec("roll", "{analysis}", "{protocol}", "{part}"),
        sample=rules.pool_windows.output.sample,
    output:
        forecasts=f"{ANALYSIS}/forecasts/{{protocol}}/{{part}}.pickle",
    log:
        f"{LOGS}/forecasts/{{analysis}}.{{protocol}}.{{part}}.log",
    conda:
        ENVIRONMENT
    params:
        command=plan.command,
    shell:
        "{params.command:q} output:log={log:q}"


rule score_forecasts:
    """Score the rolling forecasts and their baselines."""
    input:
        spec=spec("rolling_scores", "{analysis}"),
        sample=rules.pool_windows.output.sample,
        forecasts=plan.forecasts,
    output:
        **tables(*SCORE_TABLES, "personal_correlations", "sensitivity", "compliance"),
        notes=f"{ANALYSIS}/notes/rolling.json",
    log:
        f"{LOGS}/forecasts/{{analysis}}.log",
    wildcard_constraints:
        analysis=plan.analyses_with("rolling"),
    conda:
        ENVIRONMENT
    params:
        command=plan.command,
    shell:
        "{params.command:q} output:log={log:q}"
