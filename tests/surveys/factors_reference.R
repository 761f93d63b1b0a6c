# Writes factors_reference.json, the answers of lavaan and psych that the tests expect.
# From this folder: Rscript factors_reference.R path/to/DPQ_J.csv
# The synthetic answers are stored too. Of NHANES, only summary figures are.
suppressMessages({library(lavaan); library(psych); library(jsonlite)})
set.seed(1)

INDICES <- c(
  parameters = "npar", chi_square = "chisq", df = "df", p = "pvalue", cfi = "cfi", tli = "tli",
  rmsea = "rmsea", scaling_factor = "chisq.scaling.factor", chi_square_scaled = "chisq.scaled",
  p_scaled = "pvalue.scaled", cfi_robust = "cfi.robust", tli_robust = "tli.robust",
  rmsea_robust = "rmsea.robust", srmr = "srmr", aic = "aic", bic = "bic"
)
as_items <- function(values) setNames(as.data.frame(values), paste0("item_", 1:9))
new_rows <- as_items(rbind(rep(0, 9), rep(3, 9), c(0:3, 3:0, 1), c(2, 0, 0, 1, 3, 0, 2, 1, 0)))

summarise <- function(fit) {
  estimates <- lavInspect(fit, "std")
  items <- sort(rownames(estimates$lambda))
  list(
    indices = as.list(setNames(as.numeric(fitMeasures(fit)[INDICES]), names(INDICES))),
    loadings = unname(unclass(estimates$lambda)[items, , drop = FALSE]),
    correlations = unname(unclass(estimates$psi)),
    scores = unname(unclass(lavPredict(fit, newdata = new_rows)))
  )
}
explore <- function(answers) lapply(1:3, function(count) {
  summarise(efa(answers, nfactors = count, estimator = "MLR", output = "lavaan"))
})
confirm <- function(answers, structures) lapply(structures, function(structure) {
  terms <- sapply(structure, function(items) paste0("item_", items, collapse = " + "))
  model <- paste0("f", seq_along(terms), " =~ ", terms, collapse = "\n")
  fit <- cfa(model, answers, estimator = "MLR", std.lv = TRUE)
  c(list(structure = lapply(structure, I)), summarise(fit))
})
reference <- function(answers, structures) list(
  items = as.list(describe(answers)[c("mean", "sd", "skew")]),
  eigenvalues = with(
    fa.parallel(answers, n.iter = 2, plot = FALSE),
    list(factors = fa.values, components = pc.values)
  ),
  exploratory = explore(answers),
  confirmatory = confirm(answers, structures)
)

rows <- 600
factors <- matrix(rnorm(rows * 3), rows) %*% chol(0.55 * diag(3) + 0.45)
loadings <- kronecker(diag(3), c(0.85, 0.75, 0.65))
noise <- matrix(rnorm(rows * 9), rows) %*% diag(sqrt(1 - rowSums(loadings^2)))
latent <- factors %*% t(loadings) + noise
synthetic <- as_items(matrix(findInterval(latent, c(0.1, 0.9, 1.5)), rows))

nhanes <- as_items(round(read.csv(commandArgs(TRUE)[1])[sprintf("DPQ0%d0", 1:9)]))
nhanes <- nhanes[complete.cases(nhanes) & rowSums(nhanes > 3) == 0, ]

write_json(
  list(
    versions = list(
      R = format(getRversion()), lavaan = format(packageVersion("lavaan")),
      psych = format(packageVersion("psych"))
    ),
    new_rows = unname(as.matrix(new_rows)),
    synthetic_answers = paste(do.call(paste0, synthetic), collapse = " "),
    synthetic = reference(synthetic, list(
      simple = list(1:3, 4:6, 7:9), one_factor = list(1:9), cross_loading = list(1:4, 4:6, 7:9),
      single_item = list(1:3, 4:5, 7), two_single_items = list(1:2, 4, 7), saturated = list(1:3)
    )),
    nhanes = reference(nhanes, list(
      simple = list(c(1, 2, 6, 9), 3:5, 7:8), cross_loading = list(c(1, 2, 6), 3:5, 6:9),
      single_item = list(c(1, 2, 6), 3:4, 7), two_single_items = list(1:2, 4, 8)
    ))
  ),
  "factors_reference.json", auto_unbox = TRUE, digits = 6, na = "null"
)
