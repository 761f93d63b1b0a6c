rule impute:
    """Make the imputed copies of an analysis's features."""
    input:
        spec=spec("impute", "{analysis}"),
        sample=rules.pool_windows.output.sample,
    output:
        imputations=f"{ANALYSIS}/imputations.pickle",
    log:
        f"{LOGS}/impute/{{analysis}}.log",
    conda:
        ENVIRONMENT
    params:
        command=plan.command,
    shell:
        "{params.command:q} output:log={log:q}"


rule compute_statistic:
    """Make one table of statistics."""
    input:
        spec=spec("statistic", "{analysis}", "{table}"),
        sample=rules.pool_windows.output.sample,
        imputations=plan.imputations,
    output:
        table=f"{TABLES}/{{table}}.csv",
        notes=f"{ANALYSIS}/notes/{{table}}.json",
    log:
        f"{LOGS}/statistics/{{analysis}}.{{table}}.log",
    wildcard_constraints:
        table="|".join(each.table for each in STATISTICS.values()),
    conda:
        ENVIRONMENT
    params:
        command=plan.command,
    shell:
        "{params.command:q} output:log={log:q}"


rule statistics:
    """The statistics of every analysis."""
    input:
        plan.statistics,


rule fit_bayesian:
    """Sample some of the Bayesian models."""
    input:
        spec=spec("bayes", "{analysis}", "{part}"),
        sample=rules.pool_windows.output.sample,
    output:
        slopes=f"{ANALYSIS}/bayesian/{{part}}.pickle",
    log:
        f"{LOGS}/bayesian/{{analysis}}.{{part}}.log",
    conda:
        ENVIRONMENT
    params:
        command=plan.command,
    shell:
        "{params.command:q} output:log={log:q}"


rule bayesian_table:
    """Gather the Bayesian models."""
    input:
        spec=spec("bayes_table", "{analysis}"),
        slopes=plan.bayesian_parts,
    output:
        table=f"{TABLES}/bayesian.csv",
        notes=f"{ANALYSIS}/notes/bayesian.json",
    log:
        f"{LOGS}/bayesian/{{analysis}}.log",
    conda:
        ENVIRONMENT
    params:
        command=plan.command,
    shell:
        "{params.command:q} output:log={log:q}"
