rule enrol:
    """Keep the columns of a cohort's participant table."""
    input:
        spec=spec("people", "{cohort}"),
        raw=plan.raw,
    output:
        people=f"{COHORT}/people.json",
    log:
        f"{LOGS}/enrol/{{cohort}}.log",
    conda:
        ENVIRONMENT
    params:
        command=plan.command,
    shell:
        "{params.command:q} output:log={log:q}"


rule quality:
    """Count rows and people, and the coverage of each day."""
    input:
        spec=spec("quality", "all"),
        rows=plan.parts(suffix=".rows"),
        coverage=plan.over_cohorts("coverage.parquet"),
        people=plan.over_cohorts("people.json"),
    output:
        rows=f"{RESULTS}/quality/rows.csv",
        coverage=f"{RESULTS}/quality/coverage.csv",
        people=f"{RESULTS}/quality/people.csv",
        coverage_copy=f"{plan.work}/coverage.parquet",
    log:
        f"{LOGS}/quality.log",
    conda:
        ENVIRONMENT
    params:
        command=plan.command,
    shell:
        "{params.command:q} output:log={log:q}"
