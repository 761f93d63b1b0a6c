rule find_factors:
    """The factors of the outcome's questionnaire."""
    input:
        spec=spec("factors", "{analysis}"),
        answers=plan.baseline_answers,
    output:
        factor_items=f"{TABLES}/factor_items.csv",
        factor_halves=f"{TABLES}/factor_halves.csv",
        factor_scree=f"{TABLES}/factor_scree.csv",
        factor_fits=f"{TABLES}/factor_fits.csv",
        factor_loadings=f"{TABLES}/factor_loadings.csv",
        factor_correlations=f"{TABLES}/factor_correlations.csv",
        scoring=f"{ANALYSIS}/scoring.json",
        notes=f"{ANALYSIS}/notes/factors.json",
    log:
        f"{LOGS}/factors/{{analysis}}.log",
    conda:
        ENVIRONMENT
    params:
        command=plan.command,
    shell:
        "{params.command:q} output:log={log:q}"


rule pool_windows:
    """Join an analysis's outcomes to their days, and compare how much of those was observed."""
    input:
        unpack(plan.window_inputs),
        spec=spec("windows", "{analysis}"),
        cohorts=plan.cohort_inputs,
    output:
        windows=f"{RESULTS}/{{analysis}}/windows.csv",
        flow=f"{TABLES}/flow.csv",
        coverage_differences=f"{TABLES}/coverage_differences.csv",
        sample=f"{ANALYSIS}/sample.pickle",
        notes=f"{ANALYSIS}/notes/windows.json",
    log:
        f"{LOGS}/windows/{{analysis}}.log",
    conda:
        ENVIRONMENT
    params:
        command=plan.command,
    shell:
        "{params.command:q} output:log={log:q}"


rule windows:
    """The windows of every analysis."""
    input:
        plan.windows,
