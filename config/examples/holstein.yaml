# The preset at the paper's size, on synthetic BRIGHTEN tables. docs/papers/holstein.md gives its cost.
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
  v1: &in_parts
    preset: holstein
    cohort: v1
    folds: {jobs: 5}
    bayesian: {jobs: 2}
    permutation_test: {jobs: 2}
  v2: {<<: *in_parts, cohort: v2}
