# Fit score = centre + paper's quality + referee's offset + noise with lme4, for ranking.py.
#
#     Rscript lme4.R REVIEWS.csv REPEATS
#
# Prints the least CPU time of a fit in seconds, and then "paper,quality" for each paper.
# Starting R and reading the file are not timed. Exit status 3 means that lme4 is not installed.

if (!requireNamespace("lme4", quietly = TRUE)) quit(status = 3)

arguments <- commandArgs(trailingOnly = TRUE)
reviews <- read.csv(arguments[1], colClasses = c(paper = "factor", referee = "factor"))

# The check of derivatives after a fit costs time and changes no estimate.
control <- lme4::lmerControl(calc.derivs = FALSE)
seconds <- Inf
for (attempt in seq_len(as.integer(arguments[2]))) {
  spent <- system.time({
    model <- lme4::lmer(score ~ 1 + (1 | paper) + (1 | referee), reviews, control = control)
    effects <- lme4::ranef(model, condVar = FALSE)$paper
  })
  seconds <- min(seconds, spent[["user.self"]] + spent[["sys.self"]])
}

writeLines(format(seconds))
writeLines(paste(rownames(effects), lme4::fixef(model)[[1]] + effects[[1]], sep = ","))
