HOURLY = ["hourly"] if plan.study.time.hourly else []


rule simulate:
    """Write a synthetic cohort's raw files."""
    input:
        spec=spec("simulate", "{cohort}"),
    output:
        raw=directory(f"{COHORT}/raw"),
    log:
        f"{LOGS}/simulate/{{cohort}}.log",
    conda:
        ENVIRONMENT
    params:
        command=plan.command,
    shell:
        "{params.command:q} output:log={log:q}"


for sensor in SENSORS:

    rule:
        name:
            f"{sensor}_features"
        input:
            spec=spec("sensor", "{cohort}", sensor, "{bucket}"),
            raw=plan.raw,
        output:
            table=f"{COHORT}/stream/{sensor}/{{bucket}}.pickle",
            rows=f"{COHORT}/stream/{sensor}/{{bucket}}.rows.parquet",
        log:
            f"{LOGS}/{sensor}/{{cohort}}.{{bucket}}.log",
        conda:
            ENVIRONMENT
        params:
            command=plan.command,
        shell:
            "{params.command:q} output:log={log:q}"

    rule:
        name:
            sensor
        input:
            plan.parts("stream", sensor),


rule read_table:
    """Read a questionnaire, ready-made features or time zones."""
    input:
        spec=spec("table", "{cohort}", "{table}", "{bucket}"),
        raw=plan.raw,
    output:
        table=f"{COHORT}/{{table}}/{{bucket}}.parquet",
        rows=f"{COHORT}/{{table}}/{{bucket}}.rows.parquet",
    log:
        f"{LOGS}/{{table}}/{{cohort}}.{{bucket}}.log",
    wildcard_constraints:
        table="(survey|daily)/[^/]+|stream/timezone",
    conda:
        ENVIRONMENT
    params:
        command=plan.command,
    shell:
        "{params.command:q} output:log={log:q}"


rule sensing_features:
    """Work out when each device was watching, and join the streams by that."""
    input:
        spec=spec("daily", "{cohort}"),
        parts=plan.feature_parts,
    output:
        **{name: f"{COHORT}/{name}.parquet" for name in HOURLY},
        daily=f"{COHORT}/daily.parquet",
        coverage=f"{COHORT}/coverage.parquet",
        dictionary=f"{COHORT}/dictionary.parquet",
    log:
        f"{LOGS}/sensing/{{cohort}}.log",
    conda:
        ENVIRONMENT
    params:
        command=plan.command,
    shell:
        "{params.command:q} output:log={log:q}"


rule sensing:
    """Every cohort's days."""
    input:
        plan.over_cohorts("daily.parquet"),


rule features:
    """The daily features, their dictionary and, if asked for, the hourly ones."""
    input:
        **{name: plan.over_cohorts(f"{name}.parquet") for name in HOURLY},
        spec=spec("features", "all"),
        daily=plan.over_cohorts("daily.parquet"),
        dictionary=plan.over_cohorts("dictionary.parquet"),
    output:
        **{name: f"{RESULTS}/features/{name}.csv" for name in HOURLY},
        daily=f"{RESULTS}/features/daily.csv",
        dictionary=f"{RESULTS}/features/dictionary.csv",
    log:
        f"{LOGS}/features.log",
    conda:
        ENVIRONMENT
    params:
        command=plan.command,
    shell:
        "{params.command:q} output:log={log:q}"


rule surveys:
    """The scores of every questionnaire."""
    input:
        spec=spec("surveys", "all"),
        answers=plan.parts("survey"),
    output:
        scores=f"{RESULTS}/surveys/scores.csv",
        identical=f"{RESULTS}/surveys/identical_items.csv",
    log:
        f"{LOGS}/surveys.log",
    conda:
        ENVIRONMENT
    params:
        command=plan.command,
    shell:
        "{params.command:q} output:log={log:q}"
