# Holstein et al., Predicting dimensions of depression from smartphone data. See docs/papers/holstein.md.
outcome: {survey: phq9}
window: {days: 7, min_days: 1}
cleaning: {min_person_weeks: 5}
protocols: [participant, published]
factors: {counts: [2, 3, 4], thresholds: [0.5, 0.4]}
statistics: [demographics, participation, missingness]
demographics: [age, gender, education, working, income_satisfaction, income_lastyear, marital_status, race, device]
models: [linear, ard, svm, random_forest, gradient_boosting, mixed_forest]
grids:
  linear: {alpha: 0.000001}   # least squares; the trace of a penalty settles collinear columns
tune: mae
folds: {outer: 10, inner: 10}
preprocessing: {impute: zero_with_indicator}
# Each set names BRIGHTEN's stream and those of other formats that measure the same.
feature_sets:
  all: {demographics: true}
  passive: {without: [ema, mood], demographics: true, models: [ard, mixed_forest]}
  ema: {only: [ema, mood], demographics: true, models: [ard, mixed_forest]}
  communication: {only: [communication, calls, messages], demographics: true, models: [ard, mixed_forest]}
  mobility: {only: [mobility, location], demographics: true, models: [ard, mixed_forest]}
  activity: {only: activity, demographics: true, models: [ard, mixed_forest]}
  weather: {only: weather, demographics: true, models: [ard, mixed_forest]}
primary_set: passive   # the PHQ-2 repeats two of the outcome's own items
demographics_model: ard
shap: [selected]
# The paper tests all six models, which takes a cluster; config/examples/holstein.yaml does.
permutation_test: {models: [linear, ard], most: 999}
bayesian: {covariates: [gender], interval: 0.89}
published: {split: rows}
