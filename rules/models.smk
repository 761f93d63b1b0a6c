from moodtrace.models import DEMOGRAPHICS_BASELINES, MODELS
from moodtrace.steps.models.claim import JudgeClaim
from moodtrace.steps.models.explain import Explain
from moodtrace.steps.models.fit import Fit
from moodtrace.steps.models.folds import PrepareFolds
from moodtrace.steps.models.permutations import GatherPermutations
from moodtrace.steps.models.permute import Permute
from moodtrace.steps.models.scores import ScoreBaselinesOverPeople, ScoreModels


rule prepare_folds:
    """Split the rows, and preprocess each training fold once for all models."""
    input:
        **takes(
            PrepareFolds,
            sample=rules.pool_windows.output.sample,
            imputations=rules.impute.output.imputations,
        ),
    output:
        **makes(PrepareFolds),
    log:
        log_of(PrepareFolds),
    conda:
        ENVIRONMENT
    resources:
        **needs(minutes=60),
    shell:
        command(PrepareFolds)


for model in sorted(
    {*MODELS, *DEMOGRAPHICS_BASELINES, *(each.model for each in plan.jobs.of(Fit))}
):

    rule:
        name:
            f"fit_{model}"
        input:
            **takes(
                Fit, folds=rules.prepare_folds.output.folds, rows=rules.prepare_folds.output.rows
            ),
        output:
            **makes(Fit, model=model),
        log:
            log_of(Fit),
        conda:
            ENVIRONMENT
        resources:
            **needs(minutes=120),
        shell:
            command(Fit)

    rule:
        name:
            model
        input:
            made_by(Fit, "fit", model=model),


rule judge_claim:
    """Test whether behaviour adds to context."""
    input:
        **takes(JudgeClaim, sample=rules.pool_windows.output.sample),
    output:
        **makes(JudgeClaim),
    log:
        log_of(JudgeClaim),
    conda:
        ENVIRONMENT
    resources:
        **needs(minutes=240),
    shell:
        command(JudgeClaim)


rule score_models:
    """Score the models and the baselines."""
    input:
        **takes(
            ScoreModels,
            fits=of_any(Fit, "fit"),
            rows=rules.prepare_folds.output.rows,
            claim=rules.judge_claim.output.claim,
        ),
    output:
        **makes(ScoreModels),
    log:
        log_of(ScoreModels),
    conda:
        ENVIRONMENT
    resources:
        **needs(minutes=30),
    shell:
        command(ScoreModels)


rule models:
    """The scores of every analysis."""
    input:
        made_by(ScoreModels, "performance"),


rule explain_model:
    """Permutation importance or SHAP values of one model."""
    input:
        **takes(
            Explain,
            tuning=rules.score_models.output.folds,
            folds=rules.prepare_folds.output.folds,
            rows=rules.prepare_folds.output.rows,
        ),
    output:
        **makes(Explain),
    log:
        log_of(Explain),
    conda:
        ENVIRONMENT
    resources:
        **needs(minutes=120),
    shell:
        command(Explain)


rule score_baselines_over_people:
    """Score the baselines on one row a person."""
    input:
        **takes(ScoreBaselinesOverPeople, sample=rules.pool_windows.output.sample),
    output:
        **makes(ScoreBaselinesOverPeople),
    log:
        log_of(ScoreBaselinesOverPeople),
    conda:
        ENVIRONMENT
    resources:
        **needs(minutes=30),
    shell:
        command(ScoreBaselinesOverPeople)


rule permute:
    """Refit one model on some permutations of the outcome."""
    input:
        **takes(
            Permute,
            sample=rules.pool_windows.output.sample,
            imputations=rules.impute.output.imputations,
            first_part=of_any(Permute, "scores"),
        ),
    output:
        **makes(Permute),
    log:
        log_of(Permute),
    conda:
        ENVIRONMENT
    resources:
        **needs(minutes=240),
    shell:
        command(Permute)


rule permutation_tests:
    """The p-values of the permutation tests."""
    input:
        **takes(
            GatherPermutations,
            scores=rules.permute.output.scores,
            claim=rules.judge_claim.output.claim,
        ),
    output:
        **makes(GatherPermutations),
    log:
        log_of(GatherPermutations),
    conda:
        ENVIRONMENT
    resources:
        **needs(minutes=5),
    shell:
        command(GatherPermutations)
