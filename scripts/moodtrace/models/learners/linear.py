"""Logistic and linear regression with a tuned L2 penalty."""

from sklearn.linear_model import LogisticRegression, Ridge

from moodtrace.models.learner import Learner

LOGISTIC = Learner(
    lambda task, seed: LogisticRegression(solver="newton-cholesky", random_state=seed),
    {"C": [0.01, 0.1, 1, 10, 100]},
)
RIDGE = Learner(lambda task, seed: Ridge(random_state=seed), {"alpha": [0.01, 1, 10, 100, 1000]})
