# The answers stored in test_within.py. For each of its STUDIES, write the rows to <name>.csv and
# the request's answers to <name>_answers.csv, then: Rscript within_reference.R
library(splines)
options(digits = 8)
centred <- function(x, person) x - apply(as.matrix(x), 2, ave, person)
curve <- function(days, count, crowding) {
  knots <- unique(days)
  if (length(knots) > count) knots <- quantile(days, seq(0, 1, length.out = count)^crowding)
  knots <- sort(unique(knots))
  ns(days, knots = knots[-c(1, length(knots))], Boundary.knots = range(knots))
}
study <- function(name) {
  rows <- read.csv(paste0(name, ".csv"))
  answers <- read.csv(paste0(name, "_answers.csv"))
  date <- as.numeric(as.Date(rows$date))
  first <- tapply(as.numeric(as.Date(answers$date)), answers$participant, min)
  repeats <- sum(duplicated(rows$participant))
  rows$time <- curve(date - as.vector(first[rows$participant]), min(2 + repeats %/% 15, 10), 1.5)
  if (repeats >= 120) rows$time <- cbind(rows$time, curve(date, min(repeats %/% 40, 10), 1))
  rows$x <- rows$feature_1 / sd(rows$feature_1, na.rm = TRUE)
  rows
}
slope <- function(y, terms, person) {
  terms <- unname(terms)
  fit <- suppressMessages(lmerTest::lmer(y ~ terms + (1 | person)))
  print(unname(coef(summary(fit))[2, 1:2]))
}

for (name in c("short", "patchy")) for (adjusted in c(FALSE, TRUE)) {
  rows <- study(name)
  rows <- rows[!is.na(rows$x) & (!adjusted | !is.na(rows$feature_2)), ]
  terms <- centred(cbind(rows$x, rows$time, if (adjusted) rows$feature_2), rows$participant)
  slope(rows$outcome, terms, rows$participant)
}

rows <- study("long")
scaled <- function(values) {
  fit <- lm(values ~ rows$time + rows$participant)
  resid(fit) / sigma(fit)
}
x <- scaled(rows$x)
y <- scaled(rows$outcome)
now <- which(duplicated(rows$participant, fromLast = TRUE))
slope(y[now + 1], cbind(x[now], y[now]), rows$participant[now])
slope(x[now + 1], cbind(y[now], x[now]), rows$participant[now])
print(c(R.version.string, format(packageVersion("lme4")), format(packageVersion("lmerTest"))))
