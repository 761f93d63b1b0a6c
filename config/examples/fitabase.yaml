# Fitabase's export of Fitbit data, as ready-made daily features.
name: fitabase
data:
  format: table
  path: data/fitabase
  tables:
    - daily: activity
      files: dailyActivity_merged.csv
      columns: {participant: Id, date: ActivityDate}
      features:
        steps: TotalSteps
        very_active_minutes: VeryActiveMinutes
        sedentary_minutes: SedentaryMinutes
      unless: {TotalSteps: 0}   # the watch was not worn
    - daily: sleep
      files: sleepDay_merged.csv
      columns: {participant: Id, date: SleepDay}
      features: {total_minutes: TotalMinutesAsleep, in_bed_minutes: TotalTimeInBed}
