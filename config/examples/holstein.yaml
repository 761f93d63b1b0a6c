# The preset at the paper's size and full settings, on synthetic BRIGHTEN tables.
# This is work for a cluster: docs/papers/holstein.md gives its cost.
name: holstein
seed: 1
cohorts:
  v1:
    format: synthetic
    simulate: {layout: brighten_v1, people: 541, days: 84, dropout: 0, prevalence: 0.5, effect: 0.2, effects: {ema: 1}}
  v2:
    format: synthetic
    simulate: {layout: brighten_v2, people: 276, days: 84, dropout: 0, prevalence: 0.5, effect: 0.2, effects: {ema: 1}}
analyses:
  v1:
    preset: holstein
    cohort: v1
    folds: {jobs: 10}
    bayesian: {jobs: 10}
    permutation_test: &all_models
      models: [linear, ard, svm, random_forest, gradient_boosting, mixed_forest]
      jobs: 100
  v2:
    preset: holstein
    cohort: v2
    folds: {jobs: 10}
    bayesian: {jobs: 10}
    permutation_test: *all_models
