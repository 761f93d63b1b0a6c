# Opoku Asare et al., JMIR mHealth uHealth 9(7):e26540, 2021. See docs/papers/asare2021.md.
outcome: {survey: phq8, cutoff: 10}
window:
  days: 14
  min_days: 8
  skip_days_from: {battery_missed_intervals: 10}
features:
  - screen_on_count
  - screen_off_count
  - screen_on_count_sd
  - screen_off_count_sd
  - screen_entropy
  - screen_normalized_entropy
  - screen_regularity
  - network
  - apps_count
  - apps_distinct_count
  - apps_count_sd
  - apps_entropy
  - apps_normalized_entropy
  - apps_regularity
  - apps_first_use_minute
  - apps_last_use_minute
protocols: [participant, published]
statistics: [demographics, participation, correlation, icc, mixed_model]
correlations: [pearson_fiml]
demographics: [age, gender]
describe: [education, occupation, country]
bands: {age: [25, 35, 45, 65]}
models: [random_forest, xgboost, svm, logistic, knn]
tune: f1_macro
folds: {outer: 10, inner: 3}
feature_sets:
  sensors: {}
  with_demographics: {demographics: true}
demographics_model: decision_tree
baselines: [random]
importance: [xgboost, random_forest, knn]
published: {split: rows, stack_imputations: true}
