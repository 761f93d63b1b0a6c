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
# The paper tests all six models, which takes a cluster.
permutation_test: {models: [linear, ard], most: 999}
bayesian: {covariates: [gender], interval: 0.89}
published: {split: rows}

# The paper's tables and figures, and the values that it prints. See docs/papers/README.md.
paper:
  source: Holstein et al., Predicting dimensions of depression from smartphone data, preprint
  parts: {v1: [], v2: [activity, weather]}
  tables:
    table_1:
      part: v1
      title: The share of windows that lack each feature, beside study V1
      table: missingness
      columns: &missingness
        Feature: {key: feature}
        Share missing: {cell: "{share_of_rows:3}"}
      rows:
        - more: feature
          printed:
            - [ema_phq2_1, 0.004]
            - [ema_phq2_2, 0.004]
            - [ema_phq2_sum, 0.004]
            - [communication_aggregate_communication, 0.609]
            - [communication_call_count, 0.609]
            - [communication_call_duration, 0.609]
            - [communication_interaction_diversity, 0.609]
            - [communication_missed_interactions, 0.609]
            - [mobility_mobility, 0.499]
            - [mobility_radius, 0.499]
            - [communication_sms_count, 0.609]
            - [communication_sms_length, 0.609]
            - [communication_unreturned_calls, 0.615]
    table_2:
      part: v2
      title: The share of windows that lack each feature, beside study V2
      table: missingness
      columns: *missingness
      rows:
        - more: feature
          printed:
            - [ema_phq2_2, 0.113]
            - [weather_cloud_cover_std, 0.356]
            - [mobility_distance_powered_vehicle, 0.356]
            - [communication_textlength_received, 0.933]
            - [weather_temp_median, 0.356]
            - [communication_textcount_sent, 0.933]
            - [weather_dew_point_median, 0.356]
            - [weather_cloud_cover_median, 0.356]
            - [weather_dew_point_mean, 0.356]
            - [communication_uniquenumbers_calls_missed, 0.933]
            - [weather_humidity_std, 0.356]
            - [weather_precip_sum, 0.356]
            - [activity_hours_powered_vehicle, 0.356]
            - [weather_cloud_cover_mean, 0.356]
            - [communication_callcount_missed, 0.933]
            - [weather_dew_point_iqr, 0.356]
            - [communication_textlength_sent, 0.933]
            - [activity_hours_high_speed_transportation, 0.356]
            - [activity_hours_accounted_for, 0.356]
            - [activity_hours_stationary_nhw, 0.356]
            - [communication_uniquenumbers_calls_outgoing, 0.933]
            - [activity_hours_stationary, 0.356]
            - [communication_textcount_received, 0.933]
            - [mobility_location_variance, 0.357]
            - [communication_callcount_outgoing, 0.933]
            - [mobility_distance_walking, 0.356]
            - [communication_uniquenumbers_texts_received, 0.933]
            - [ema_phq2_sum, 0.113]
            - [activity_hours_walking, 0.356]
            - [weather_temp_mean, 0.356]
            - [mobility_distance_active, 0.356]
            - [ema_phq2_1, 0.113]
            - [activity_hours_of_sleep, 0.356]
            - [communication_callduration_outgoing, 0.933]
            - [weather_temp_std, 0.356]
            - [weather_temp_iqr, 0.356]
            - [communication_callcount_incoming, 0.933]
            - [weather_humidity_median, 0.356]
            - [communication_textcount, 0.933]
            - [communication_uniquenumbers_calls_incoming, 0.933]
            - [communication_uniquenumbers_texts, 0.933]
            - [mobility_came_to_work, 0.345]
            - [weather_humidity_iqr, 0.356]
            - [mobility_distance_high_speed_transportation, 0.356]
            - [communication_uniquenumbers_texts_sent, 0.933]
            - [weather_humidity_mean, 0.356]
            - [communication_callduration_incoming, 0.933]
            - [activity_hours_active, 0.356]
            - [weather_dew_point_std, 0.356]
            - [weather_cloud_cover_iqr, 0.356]
    supplement_demographics:
      title: The participants
      note: >-
        The paper counts all 1,919 people who gave a baseline in either study. We count those who
        were analysed here, and a level that the paper lacks has the data's name.
      table: demographics
      cell: "{n:0}"
      columns:
        Variable: {key: label}
        Level: {key: level}
        People, n: {}
      rows:
        - label: Gender
          where: {variable: [gender, sex]}
          more: level
          printed:
            - [female, 1429]
            - [male, 490]
        - label: Education
          where: {variable: education}
          more: level
          printed:
            - [community college, 412]
            - [elementary school, 6]
            - [graduate degree, 310]
            - [high school, 439]
            - [none, 2]
            - [university, 750]
        - label: Working
          where: {variable: working}
          more: level
          printed:
            - [no, 619]
            - [yes, 1300]
        - label: Marital status
          where: {variable: marital_status}
          more: level
          printed:
            - [married/partner, 631]
            - [separated/widowed/divorced, 213]
            - [single, 1075]
        - label: Race
          where: {variable: race}
          more: level
          printed:
            - [african-american/black, 186]
            - [american indian/alaskan native, 17]
            - [asian, 130]
            - [more than one, 57]
            - [non-hispanic white, 1057]
            - [hispanic/latino, 458]
            - [native hawaiian/other pacific islander, 5]
            - [other, 9]
        - label: Phone
          where: {variable: device}
          more: level
          printed:
            - [android, 528]
            - [iphone, 1391]
      words:
        iphone: iPhone
        ios: iPhone
        african-american/black: Black
        american indian/alaskan native: Native American
        native hawaiian/other pacific islander: Pacific Islander
        non-hispanic white: White
        hispanic/latino: Hispanic
    supplement_age:
      title: The participants' age in years
      note: The paper's is of all who gave a baseline in either study.
      table: demographics
      where: {variable: age}
      columns: {Statistic: {key: label}, Age: {}}
      rows:
        - {label: Range, cell: "{min:0} to {max:0}", printed: 18 to 76}
        - {label: Median, cell: "{median:0}", printed: 30}
        - {label: SD, cell: "{sd:2}", printed: 11.09}
    supplement_exploratory:
      title: Fit of the exploratory factor models
      note: A model that could not be fitted has no row.
      table: factor_fits
      where: {kind: exploratory, sample: explore}
      columns:
        Factors: {key: factors}
        Chi-square: {cell: "{chi_square:3}"}
        TLI: {cell: "{tli:3}"}
        TLI, robust: {cell: "{tli_robust:3}"}
        CFI: {cell: "{cfi:3}"}
        CFI, robust: {cell: "{cfi_robust:3}"}
        RMSEA: {cell: "{rmsea:3}"}
        RMSEA, robust: {cell: "{rmsea_robust:3}"}
        SRMR: {cell: "{srmr:3}"}
        AIC: {cell: "{aic:3}"}
        BIC: {cell: "{bic:3}"}
      rows:
        - more: factors
          printed:
            - [2, 141.547, 0.912, 0.913, 0.953, 0.954, 0.082, 0.081, 0.034, 22058.528, 22228.870]
            - [3, 32.830, 0.976, 0.978, 0.992, 0.992, 0.043, 0.041, 0.013, 21963.810, 22168.222]
    supplement_confirmatory:
      title: Fit of the confirmatory factor models
      note: Each keeps the loadings beyond its threshold. BIC compares only models of the same items.
      table: factor_fits
      where: {kind: confirmatory}
      columns:
        Factors: {key: factors}
        Threshold: {key: threshold}
        Chi-square: {cell: "{chi_square:3}"}
        TLI: {cell: "{tli:3}"}
        TLI, robust: {cell: "{tli_robust:3}"}
        CFI: {cell: "{cfi:3}"}
        CFI, robust: {cell: "{cfi_robust:3}"}
        RMSEA: {cell: "{rmsea:3}"}
        RMSEA, robust: {cell: "{rmsea_robust:3}"}
        SRMR: {cell: "{srmr:3}"}
        AIC: {cell: "{aic:3}"}
        BIC: {cell: "{bic:3}"}
      rows:
        - more: [factors, threshold]
          printed:
            - [2, 0.4, 73.079, 0.921, 0.922, 0.952, 0.953, 0.086, 0.085, 0.034, 15070.028, 15157.614]
            - [2, 0.5, 63.347, 0.888, 0.889, 0.944, 0.944, 0.110, 0.110, 0.036, 12648.382, 12721.370]
            - [3, 0.4, 26.650, 0.985, 0.986, 0.992, 0.993, 0.039, 0.036, 0.017, 17152.714, 17269.495]
            - [3, 0.5, 4.459, 0.971, 0.971, 0.995, 0.995, 0.060, 0.059, 0.009, 10198.316, 10261.572]
    supplement_performance:
      title: Scores of the models on all features
      note: >-
        Scores are means over the outer folds. The paper's factors are mood, somatic symptoms and
        concentration; ours are numbered by their items' order, so check the loadings before you
        compare them. Their scales differ too, so compare correlations and not errors. Only the
        models under permutation_test have a p-value.
      table: performance
      where: {feature_set: [all, none]}
      cell: "{fold_mean:3}"
      columns:
        MAE: {where: {metric: mae}}
        MSE: {where: {metric: mse}}
        Spearman's r: {where: {metric: spearman}}
        Pearson's r: {where: {metric: pearson}}
        Outcome: {key: outcome_name}
        Model: {key: model}
        Split: {key: protocol}
        The paper's study: {key: label}
        p: {table: permutation_tests, where: {primary: false}, cell: "{p:p}"}
      rows:
        - part: v1
          label: V1
          more: outcome_name
          printed:
            - [phq9, mixed_forest, participant, 3.178, 15.953, 0.674, 0.683, 0.001]
            - [phq9, mixed_forest, published, 2.216, 8.749, 0.833, 0.84, 0.001]
            - [phq9, linear, participant, 3.07, 15.64, 0.681, 0.685, 0.001]
            - [phq9, linear, published, 2.995, 14.677, 0.699, 0.71, 0.001]
            - [phq9, ard, participant, 3.041, 15.056, 0.689, 0.698, 0.001]
            - [phq9, ard, published, 3.0, 14.689, 0.7, 0.709, 0.001]
            - [phq9, svm, participant, 3.172, 16.547, 0.661, 0.666, 0.001]
            - [phq9, svm, published, 2.922, 14.45, 0.715, 0.719, 0.001]
            - [phq9, gradient_boosting, participant, 3.102, 15.665, 0.673, 0.683, 0.001]
            - [phq9, gradient_boosting, published, 2.871, 13.626, 0.722, 0.735, 0.001]
            - [phq9, random_forest, participant, 3.17, 16.464, 0.658, 0.666, 0.001]
            - [phq9, random_forest, published, 2.761, 12.961, 0.738, 0.749, 0.001]
            - [phq9, baseline_mean, participant, 4.341, 29.606, 0.0, 0.0, 1.0]
            - [phq9, baseline_own_mean, published, 2.508, 11.897, 0.763, 0.774, 0.001]
            - [factor_1, mixed_forest, participant, 0.554, 0.489, 0.634, 0.656, 0.001]
            - [factor_1, mixed_forest, published, 0.455, 0.363, 0.737, 0.764, 0.001]
            - [factor_1, linear, participant, 0.561, 0.505, 0.642, 0.647, 0.001]
            - [factor_1, linear, published, 0.549, 0.47, 0.657, 0.675, 0.001]
            - [factor_1, ard, participant, 0.555, 0.479, 0.648, 0.666, 0.001]
            - [factor_1, ard, published, 0.549, 0.468, 0.658, 0.674, 0.001]
            - [factor_1, svm, participant, 0.578, 0.549, 0.586, 0.607, 0.001]
            - [factor_1, svm, published, 0.514, 0.452, 0.671, 0.691, 0.001]
            - [factor_1, gradient_boosting, participant, 0.548, 0.49, 0.635, 0.657, 0.001]
            - [factor_1, gradient_boosting, published, 0.525, 0.449, 0.671, 0.693, 0.001]
            - [factor_1, random_forest, participant, 0.56, 0.504, 0.622, 0.646, 0.001]
            - [factor_1, random_forest, published, 0.513, 0.445, 0.673, 0.695, 0.001]
            - [factor_1, baseline_mean, participant, 0.702, 0.866, 0.0, 0.0, 1.0]
            - [factor_1, baseline_own_mean, published, 0.505, 0.492, 0.652, 0.665, 0.001]
            - [factor_2, mixed_forest, participant, 0.68, 0.685, 0.407, 0.496, 0.001]
            - [factor_2, mixed_forest, published, 0.492, 0.41, 0.677, 0.744, 0.001]
            - [factor_2, linear, participant, 0.656, 0.662, 0.43, 0.521, 0.001]
            - [factor_2, linear, published, 0.641, 0.631, 0.46, 0.552, 0.001]
            - [factor_2, ard, participant, 0.651, 0.65, 0.438, 0.532, 0.001]
            - [factor_2, ard, published, 0.64, 0.63, 0.457, 0.553, 0.001]
            - [factor_2, svm, participant, 0.699, 0.754, 0.358, 0.443, 0.001]
            - [factor_2, svm, published, 0.601, 0.58, 0.516, 0.599, 0.001]
            - [factor_2, gradient_boosting, participant, 0.675, 0.687, 0.402, 0.498, 0.001]
            - [factor_2, gradient_boosting, published, 0.633, 0.605, 0.484, 0.577, 0.001]
            - [factor_2, random_forest, participant, 0.688, 0.716, 0.384, 0.474, 0.001]
            - [factor_2, random_forest, published, 0.6, 0.567, 0.528, 0.614, 0.001]
            - [factor_2, baseline_mean, participant, 0.803, 0.909, 0.0, 0.0, 1.0]
            - [factor_2, baseline_own_mean, published, 0.513, 0.479, 0.652, 0.694, 0.001]
            - [factor_3, mixed_forest, participant, 0.361, 0.213, 0.607, 0.6, 0.001]
            - [factor_3, mixed_forest, published, 0.249, 0.116, 0.802, 0.806, 0.001]
            - [factor_3, linear, participant, 0.345, 0.205, 0.622, 0.617, 0.001]
            - [factor_3, linear, published, 0.337, 0.194, 0.646, 0.641, 0.001]
            - [factor_3, ard, participant, 0.343, 0.2, 0.632, 0.627, 0.001]
            - [factor_3, ard, published, 0.338, 0.195, 0.639, 0.64, 0.001]
            - [factor_3, svm, participant, 0.37, 0.234, 0.56, 0.555, 0.001]
            - [factor_3, svm, published, 0.306, 0.171, 0.696, 0.696, 0.001]
            - [factor_3, gradient_boosting, participant, 0.349, 0.208, 0.617, 0.611, 0.001]
            - [factor_3, gradient_boosting, published, 0.325, 0.182, 0.672, 0.671, 0.001]
            - [factor_3, random_forest, participant, 0.358, 0.219, 0.598, 0.59, 0.001]
            - [factor_3, random_forest, published, 0.315, 0.177, 0.688, 0.682, 0.001]
            - [factor_3, baseline_mean, participant, 0.454, 0.331, 0.0, 0.0, 1.0]
            - [factor_3, baseline_own_mean, published, 0.271, 0.142, 0.753, 0.758, 0.001]
        - part: v2
          label: V2
          more: outcome_name
          printed:
            - [phq9, linear, participant, 3.886, 24.688, 0.607, 0.594, 0.001]
            - [phq9, linear, published, 3.51, 19.129, 0.663, 0.682, 0.001]
            - [phq9, ard, participant, 3.625, 20.086, 0.647, 0.648, 0.001]
            - [phq9, ard, published, 3.446, 18.152, 0.686, 0.701, 0.001]
            - [phq9, svm, participant, 3.832, 22.771, 0.601, 0.611, 0.001]
            - [phq9, svm, published, 3.572, 20.15, 0.671, 0.677, 0.001]
            - [phq9, gradient_boosting, participant, 3.709, 21.491, 0.608, 0.61, 0.001]
            - [phq9, gradient_boosting, published, 3.194, 16.068, 0.735, 0.742, 0.001]
            - [phq9, random_forest, participant, 3.68, 20.759, 0.626, 0.631, 0.001]
            - [phq9, random_forest, published, 3.058, 15.195, 0.747, 0.757, 0.001]
            - [phq9, mixed_forest, participant, 3.806, 21.646, 0.631, 0.622, 0.001]
            - [phq9, mixed_forest, published, 2.386, 10.648, 0.835, 0.838, 0.001]
            - [phq9, baseline_mean, participant, 4.971, 35.611, 0.0, 0.0, 1.0]
            - [phq9, baseline_own_mean, published, 2.409, 10.81, 0.827, 0.836, 0.001]
            - [factor_1, linear, participant, 0.693, 0.777, 0.541, 0.534, 0.001]
            - [factor_1, linear, published, 0.646, 0.659, 0.611, 0.615, 0.001]
            - [factor_1, ard, participant, 0.656, 0.679, 0.592, 0.589, 0.001]
            - [factor_1, ard, published, 0.629, 0.626, 0.634, 0.636, 0.001]
            - [factor_1, svm, participant, 0.701, 0.771, 0.523, 0.521, 0.001]
            - [factor_1, svm, published, 0.626, 0.63, 0.631, 0.636, 0.001]
            - [factor_1, gradient_boosting, participant, 0.686, 0.746, 0.526, 0.528, 0.001]
            - [factor_1, gradient_boosting, published, 0.606, 0.579, 0.67, 0.672, 0.001]
            - [factor_1, random_forest, participant, 0.679, 0.748, 0.551, 0.54, 0.001]
            - [factor_1, random_forest, published, 0.59, 0.572, 0.668, 0.669, 0.001]
            - [factor_1, mixed_forest, participant, 0.68, 0.72, 0.571, 0.555, 0.001]
            - [factor_1, mixed_forest, published, 0.498, 0.444, 0.745, 0.765, 0.001]
            - [factor_1, baseline_mean, participant, 0.863, 1.055, 0.0, 0.0, 1.0]
            - [factor_1, baseline_own_mean, published, 0.504, 0.495, 0.724, 0.735, 0.001]
            - [factor_2, linear, participant, 0.71, 0.808, 0.397, 0.42, 0.001]
            - [factor_2, linear, published, 0.681, 0.701, 0.471, 0.449, 0.596]
            - [factor_2, ard, participant, 0.694, 0.71, 0.381, 0.432, 0.001]
            - [factor_2, ard, published, 0.66, 0.645, 0.462, 0.503, 0.001]
            - [factor_2, svm, participant, 0.689, 0.723, 0.372, 0.425, 0.001]
            - [factor_2, svm, published, 0.62, 0.609, 0.505, 0.551, 0.001]
            - [factor_2, gradient_boosting, participant, 0.728, 0.786, 0.299, 0.342, 0.001]
            - [factor_2, gradient_boosting, published, 0.632, 0.599, 0.51, 0.551, 0.001]
            - [factor_2, random_forest, participant, 0.713, 0.745, 0.329, 0.385, 0.001]
            - [factor_2, random_forest, published, 0.609, 0.562, 0.544, 0.594, 0.001]
            - [factor_2, mixed_forest, participant, 0.724, 0.746, 0.306, 0.356, 0.001]
            - [factor_2, mixed_forest, published, 0.484, 0.402, 0.696, 0.734, 0.001]
            - [factor_2, baseline_mean, participant, 0.81, 0.869, 0.0, 0.0, 1.0]
            - [factor_2, baseline_own_mean, published, 0.472, 0.437, 0.685, 0.714, 0.001]
            - [factor_3, linear, participant, 0.439, 0.316, 0.558, 0.546, 0.001]
            - [factor_3, linear, published, 0.398, 0.253, 0.635, 0.628, 0.001]
            - [factor_3, ard, participant, 0.415, 0.268, 0.593, 0.592, 0.001]
            - [factor_3, ard, published, 0.397, 0.245, 0.631, 0.635, 0.001]
            - [factor_3, svm, participant, 0.434, 0.302, 0.535, 0.533, 0.001]
            - [factor_3, svm, published, 0.371, 0.23, 0.67, 0.674, 0.001]
            - [factor_3, gradient_boosting, participant, 0.422, 0.277, 0.572, 0.568, 0.001]
            - [factor_3, gradient_boosting, published, 0.372, 0.221, 0.686, 0.683, 0.001]
            - [factor_3, random_forest, participant, 0.435, 0.293, 0.527, 0.538, 0.001]
            - [factor_3, random_forest, published, 0.361, 0.214, 0.69, 0.695, 0.001]
            - [factor_3, mixed_forest, participant, 0.434, 0.285, 0.554, 0.549, 0.001]
            - [factor_3, mixed_forest, published, 0.284, 0.149, 0.793, 0.806, 0.001]
            - [factor_3, baseline_mean, participant, 0.532, 0.417, 0.0, 0.0, 1.0]
            - [factor_3, baseline_own_mean, published, 0.278, 0.147, 0.8, 0.807, 0.001]
    supplement_subsets:
      title: The size of each subset of features
      note: >-
        Columns include the demographics and the marks of missing values; a subset with none was
        not run. The paper gives the size of all features in its text.
      table: folds
      columns:
        The paper's study: {key: label}
        Subset: {key: feature_set}
        Windows: {table: participation, where: {quantity: rows a person, level: all}, cell: "{total:0}"}
        People: {table: participation, where: {quantity: rows a person, level: all}, cell: "{n:0}"}
        Columns: {cell: "{columns:0}", combine: max}
      rows:
        - part: v1
          label: V1
          printed:
            - [ema, 3007, 541, 16]
            - [communication, 3007, 541, 27]
            - [mobility, 3007, 541, 14]
            - [all, 3007, 541, 37]
        - part: v2
          label: V2
          printed:
            - [ema, 1159, 276, 16]
            - [activity, 1159, 276, 37]
            - [communication, 1159, 276, 36]
            - [weather, 1159, 276, 39]
            - [all, 1159, 276, 111]
    slopes_in_the_text:
      title: The standardised slopes that the paper quotes
      note: >-
        Posterior medians, in the outcome's SD between or within people, and the probability of
        their direction. A fit that fails its diagnostics is left empty. The paper's 0.767 is
        misprinted there as 0.0.767.
      table: bayesian
      where: {status: ok}
      columns:
        The paper's study: {key: label}
        Effect: {key: effect}
        Outcome: {key: outcome_name}
        Feature: {key: feature}
        Slope: {cell: "{median_by_level:3}"}
        Probability (%): {cell: "{probability_of_direction:1}", times: 100}
      rows:
        - part: v1
          label: V1
          printed:
            - [between, phq9, ema_phq2_sum, 0.775, 100]
            - [between, phq9, ema_phq2_1, 0.772, 100.0]
            - [between, phq9, ema_phq2_2, 0.767, 100.0]
            - [between, phq9, communication_interaction_diversity, 0.154, 98.3]
            - [between, phq9, communication_missed_interactions, 0.148, 98.5]
            - [between, phq9, communication_unreturned_calls, 0.162, 99.6]
            - [between, factor_1, communication_unreturned_calls, 0.129, 97.7]
            - [between, factor_3, communication_unreturned_calls, 0.151, 99.4]
            - [within, phq9, ema_phq2_sum, 0.503, 100.0]
            - [within, phq9, ema_phq2_1, 0.500, 100.0]
            - [within, phq9, ema_phq2_2, 0.462, 100.0]
            - [within, factor_3, communication_unreturned_calls, 0.114, 99.6]
            - [within, factor_3, communication_missed_interactions, 0.120, 99.3]
        - part: v2
          label: V2
          printed:
            - [between, phq9, ema_phq2_sum, 0.868, 99.9]
            - [between, phq9, ema_phq2_1, 0.983, 100.0]
            - [between, phq9, ema_phq2_2, 0.762, 99.9]
            - [between, factor_2, weather_temp_mean, -0.497, 99.1]
            - [between, factor_2, weather_temp_median, -0.485, 99.1]
            - [between, factor_2, weather_dew_point_mean, -0.485, 99.1]
            - [between, factor_2, weather_dew_point_median, -0.494, 99.4]
  figures:
    figure_2:
      title: How well each model predicts the score and its factors
      note: >-
        Means over the outer folds, with the 95% interval of the score over all folds. The paper's
        factors are on other scales than ours, so compare their correlations and not their errors.
      table: performance
      where:
        metric: [mae, pearson]
        model: [linear, ard, svm, random_forest, gradient_boosting, mixed_forest, baseline_mean, baseline_own_mean]
        feature_set: [all, none]
      down: outcome_name
      across: metric
      rows: model
      series: protocol
      value: fold_mean
      beside: supplement_performance
    figure_3:
      title: SHAP values of the ten leading features for the total score
      note: >-
        The model is the best in each fold. In the paper that was ARD regression for new people,
        and the mixed-effects forest for rows at random.
      kind: swarm
      table: shap_selected
      where: {feature_set: all}
      most: 10
    figure_4: &slopes
      part: v1
      title: Slopes between and within people, beside study V1
      note: >-
        Posterior medians, in the outcome's SD between or within people, with 95% highest-density
        intervals. A filled marker's interval excludes 0. Fits that fail their diagnostics are not drawn.
      table: bayesian
      where: {status: ok}
      down: effect
      across: outcome_name
      series: protocol
      value: median_by_level
      interval: [low_95_by_level, high_95_by_level]
      filled: finding
      words: {published: The paper's model (published), participant: With time in the model (participant)}
      label: Standardised slope
      line: 0
      beside: slopes_in_the_text
    figure_5:
      <<: *slopes
      part: v2
      title: Slopes between and within people, beside study V2
      down: []
      across: [effect, outcome_name]
    figure_7:
      title: How well each subset of features predicts the total score
      note: Means over the outer folds, with the 95% interval of the score over all folds.
      table: performance
      where:
        metric: [mae, pearson]
        feature_set: [all, passive, ema, communication, mobility, activity, weather, none]
        model: [ard, mixed_forest, baseline_mean, baseline_own_mean]
      down: protocol
      across: metric
      rows: feature_set
      series: model
      value: fold_mean
      words: {none: No features}
  words:
    published: Rows at random, as published
    phq9: PHQ-9
    mixed_forest: Mixed-effects forest
    linear: Linear regression
    ard: ARD regression
    svm: Support vector regression
    gradient_boosting: Gradient boosting
    random_forest: Random forest
    baseline_mean: The group's mean
    baseline_own_mean: The person's mean
    mae: Mean absolute error
    pearson: Pearson's r
    between: Between people
    within: Within people
    ema: Daily PHQ-2
    passive: All but the PHQ-2
    income_lastyear: Income last year
    ema_phq2_1: PHQ-2, item 1
    ema_phq2_2: PHQ-2, item 2
    ema_phq2_sum: PHQ-2, sum
    communication_aggregate_communication: Calls and messages
    communication_call_count: Calls
    communication_call_duration: Call duration
    communication_interaction_diversity: Diversity of contacts
    communication_missed_interactions: Missed interactions
    mobility_mobility: Mobility
    mobility_radius: Mobility radius
    communication_sms_count: Messages
    communication_sms_length: Message length
    communication_unreturned_calls: Unreturned calls
    activity_hours_accounted_for: Hours accounted for
    activity_hours_active: Hours active
    activity_hours_high_speed_transportation: Hours at high speed
    activity_hours_of_sleep: Hours of sleep
    activity_hours_powered_vehicle: Hours in a vehicle
    activity_hours_stationary: Hours still
    activity_hours_stationary_nhw: Hours still, not at home or work
    activity_hours_walking: Hours walking
    communication_callcount_incoming: Calls, incoming
    communication_callcount_missed: Calls, missed
    communication_callcount_outgoing: Calls, outgoing
    communication_callduration_incoming: Duration of calls, incoming
    communication_callduration_outgoing: Duration of calls, outgoing
    communication_textcount: Texts
    communication_textcount_received: Texts, received
    communication_textcount_sent: Texts, sent
    communication_textlength_received: Length of texts, received
    communication_textlength_sent: Length of texts, sent
    communication_uniquenumbers_calls_incoming: Contacts in calls, incoming
    communication_uniquenumbers_calls_missed: Contacts in calls, missed
    communication_uniquenumbers_calls_outgoing: Contacts in calls, outgoing
    communication_uniquenumbers_texts: Contacts in texts
    communication_uniquenumbers_texts_received: Contacts in texts, received
    communication_uniquenumbers_texts_sent: Contacts in texts, sent
    mobility_came_to_work: Came to work
    mobility_distance_active: Distance active
    mobility_distance_high_speed_transportation: Distance at high speed
    mobility_distance_powered_vehicle: Distance in a vehicle
    mobility_distance_walking: Distance walking
    mobility_location_variance: Location variance
    weather_cloud_cover_iqr: Cloud cover, IQR
    weather_cloud_cover_mean: Cloud cover, mean
    weather_cloud_cover_median: Cloud cover, median
    weather_cloud_cover_std: Cloud cover, SD
    weather_dew_point_iqr: Dew point, IQR
    weather_dew_point_mean: Dew point, mean
    weather_dew_point_median: Dew point, median
    weather_dew_point_std: Dew point, SD
    weather_humidity_iqr: Humidity, IQR
    weather_humidity_mean: Humidity, mean
    weather_humidity_median: Humidity, median
    weather_humidity_std: Humidity, SD
    weather_precip_sum: Precipitation, sum
    weather_temp_iqr: Temperature, IQR
    weather_temp_mean: Temperature, mean
    weather_temp_median: Temperature, median
    weather_temp_std: Temperature, SD
