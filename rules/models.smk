rule prepare_folds:
    """Split the rows, and preprocess each training fold once for all models."""
    input:
        spec=spec("folds", "{analysis}", "{protocol}", "{part}"),
        sample=rules.pool_windows.output.sample,
        imputations=plan.imputations,
    output:
        folds=f"{ANALYSIS}/folds/{{protocol}}/{{part}}.pickle",
        rows=f"{ANALYSIS}/folds/{{protocol}}/{{part}}.rows.pickle",
    log:
        f"{LOGS}/folds/{{analysis}}.{{protocol}}.{{part}}.log",
    conda:
        ENVIRONMENT
    params:
        command=plan.command,
    shell:
        "{params.command:q} output:log={log:q}"


for model in plan.fitted_models:

    rule:
        name:
            f"fit_{model}"
        input:
            spec=spec("fit", "{analysis}", "{protocol}", model, "{part}"),
            folds=rules.prepare_folds.output.folds,
            rows=rules.prepare_folds.output.rows,
        output:
            fit=f"{ANALYSIS}/fits/{{protocol}}/{model}/{{part}}.pickle",
        log:
            f"{LOGS}/{model}/{{analysis}}.{{protocol}}.{{part}}.log",
        conda:
            ENVIRONMENT
        params:
            command=plan.command,
        shell:
            "{params.command:q} output:log={log:q}"

    rule:
        name:
            model
        input:
            plan.fits_of(model),


rule score_models:
    """Score the models and the baselines."""
    input:
        spec=spec("scores", "{analysis}"),
        fits=plan.fits,
        rows=plan.test_rows,
    output:
        **tables(*SCORE_TABLES, "confusion"),
        notes=f"{ANALYSIS}/notes/models.json",
    log:
        f"{LOGS}/scores/{{analysis}}.log",
    wildcard_constraints:
        analysis=plan.analyses_with("models"),
    conda:
        ENVIRONMENT
    params:
        command=plan.command,
    shell:
        "{params.command:q} output:log={log:q}"


rule models:
    """The scores of every analysis."""
    input:
        plan.performance,


rule explain_model:
    """Permutation importance or SHAP values of one model."""
    input:
        spec=spec("explain", "{analysis}", "{table}"),
        tuning=rules.score_models.output.folds,
        folds=plan.folds,
        rows=plan.test_rows,
    output:
        table=f"{TABLES}/{{table}}.csv",
    log:
        f"{LOGS}/explain/{{analysis}}.{{table}}.log",
    wildcard_constraints:
        table=r"(importance|shap)_[\w.]+",
    conda:
        ENVIRONMENT
    params:
        command=plan.command,
    shell:
        "{params.command:q} output:log={log:q}"


rule score_baselines_over_people:
    """Score the baselines on one row a person."""
    input:
        spec=spec("person_baselines", "{analysis}"),
        sample=rules.pool_windows.output.sample,
    output:
        table=f"{TABLES}/baselines_over_people.csv",
    log:
        f"{LOGS}/baselines/{{analysis}}.log",
    conda:
        ENVIRONMENT
    params:
        command=plan.command,
    shell:
        "{params.command:q} output:log={log:q}"


rule permute:
    """Refit one model on some permutations of the outcome."""
    input:
        spec=spec("permute", "{analysis}", "{protocol}", "{model}", "{part}"),
        sample=rules.pool_windows.output.sample,
        imputations=plan.imputations,
        first_part=plan.first_permutations,
    output:
        scores=f"{ANALYSIS}/permutations/{{protocol}}/{{model}}/{{part}}.pickle",
    log:
        f"{LOGS}/permute/{{analysis}}.{{protocol}}.{{model}}.{{part}}.log",
    conda:
        ENVIRONMENT
    params:
        command=plan.command,
    shell:
        "{params.command:q} output:log={log:q}"


rule permutation_tests:
    """The p-values of the permutation tests."""
    input:
        spec=spec("permutation_tests", "{analysis}"),
        scores=plan.permutations,
    output:
        table=f"{TABLES}/permutation_tests.csv",
    log:
        f"{LOGS}/permute/{{analysis}}.log",
    conda:
        ENVIRONMENT
    params:
        command=plan.command,
    shell:
        "{params.command:q} output:log={log:q}"
