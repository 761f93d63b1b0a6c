# Opoku Asare et al., Pervasive and Mobile Computing 83, 2022. See docs/papers/asare2022.md.
outcome: {survey: dass21, cutoff: 10, per_person: commonest}
window: {span: study, rows: day}
features:
  - location_distance_km
  - location_log_variance
  - location_variance_km2
  - location_radius_of_gyration_km
  - location_place_count
  - location_entropy
  - location_normalized_entropy
  - location_home_minutes
  - location_transition_count
  - location_stay_mean_minutes
  - location_stay_sd_minutes
  - location_stay_min_minutes
  - location_stay_max_minutes
  - location_outlier_time_share
  - location_moving_to_static_ratio
  - location_speed_mean_kmh
  - location_speed_sd_kmh
  - location_circadian_movement
  - location_routine_index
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
