rule audit_leakage:
    """Measure what recognising people buys under each protocol."""
    input:
        spec=spec("audit", "{analysis}"),
        sample=rules.pool_windows.output.sample,
        imputations=plan.imputations,
    output:
        **tables(*AUDIT_TABLES),
        notes=f"{ANALYSIS}/notes/audit.json",
    log:
        f"{LOGS}/audit/{{analysis}}.log",
    conda:
        ENVIRONMENT
    params:
        command=plan.command,
    shell:
        "{params.command:q} output:log={log:q}"


rule judge_usefulness:
    """Calibration, decision curves, subgroups, and what sensors add."""
    input:
        spec=spec("usefulness", "{analysis}"),
        sample=rules.pool_windows.output.sample,
        predictions=f"{TABLES}/predictions.csv",
    output:
        **tables(*USEFULNESS_TABLES),
    log:
        f"{LOGS}/usefulness/{{analysis}}.log",
    conda:
        ENVIRONMENT
    params:
        command=plan.command,
    shell:
        "{params.command:q} output:log={log:q}"


rule validate_externally:
    """Train on the analysis's cohort, and predict others."""
    input:
        spec=spec("external", "{analysis}"),
        sample=rules.pool_windows.output.sample,
        cohorts=plan.external_inputs,
    output:
        **tables(*EXTERNAL_TABLES),
        notes=f"{ANALYSIS}/notes/external.json",
    log:
        f"{LOGS}/external/{{analysis}}.log",
    conda:
        ENVIRONMENT
    params:
        command=plan.command,
    shell:
        "{params.command:q} output:log={log:q}"


rule measure_shift:
    """How each left-out cohort or site differs from the rest."""
    input:
        spec=spec("shift", "{analysis}"),
        sample=rules.pool_windows.output.sample,
    output:
        table=f"{TABLES}/feature_shift.csv",
    log:
        f"{LOGS}/shift/{{analysis}}.log",
    conda:
        ENVIRONMENT
    params:
        command=plan.command,
    shell:
        "{params.command:q} output:log={log:q}"


rule trace_learning_curves:
    """Scores against people and against days."""
    input:
        spec=spec("curves", "{analysis}"),
        sample=rules.pool_windows.output.sample,
        cohorts=plan.cohort_inputs,
    output:
        table=f"{TABLES}/learning_curves.csv",
        notes=f"{ANALYSIS}/notes/curves.json",
    log:
        f"{LOGS}/curves/{{analysis}}.log",
    conda:
        ENVIRONMENT
    params:
        command=plan.command,
    shell:
        "{params.command:q} output:log={log:q}"


rule simulate_power:
    """The power of planned studies."""
    input:
        spec=spec("power", "{analysis}"),
    output:
        table=f"{TABLES}/power.csv",
    log:
        f"{LOGS}/power/{{analysis}}.log",
    conda:
        ENVIRONMENT
    params:
        command=plan.command,
    shell:
        "{params.command:q} output:log={log:q}"
