# Opoku Asare et al., Pervasive and Mobile Computing 83, 2022. See docs/papers/asare2022.md.
outcome: {survey: dass21, cutoff: 10, per_person: commonest}
window: {span: study, rows: day}
features:
  - location
  - screen_unlock_count
  - screen_unlock_minutes
  - screen_unlock_mean_minutes
  - screen_unlock_sd_minutes
  - screen_unlock_min_minutes
  - screen_unlock_max_minutes
  - screen_first_unlock_minute
  - screen_use_regularity
  - screen_use_regularity_weekday
  - screen_use_regularity_weekend
  - screen_circadian_rhythm
  - screen_circadian_rhythm_weekday
  - screen_circadian_rhythm_weekend
  - sleep
  - activity_steps
  - activity_met
  - mood
cleaning: {max_feature_missing: 0.15, min_person_rows: 15, max_row_missing: 0.3}
protocols: [participant, published]
statistics: [demographics, participation, normality, group_difference]
resamples: {bootstrap: 1000000}
models: [logistic, random_forest, knn, svm, xgboost]
tune: f1_macro
folds: {outer: 10, inner: 3}
preprocessing: {impute: iterative_per_person, scale: minmax, smote: true, select: 45}
feature_sets:
  without_mood: {without: mood, demographics: true}
  with_mood: {demographics: true}
demographics_model: decision_tree
baselines: [majority, random, over_people]
shap: [xgboost, svm]
published: {split: dates}
