# What the benchmark times in R: `peers.R NAME FILE`. Those timed from inside print seconds.
arguments <- commandArgs(trailingOnly = TRUE)
rows <- read.csv(arguments[2])

curve <- function() pROC::roc(rows$y, rows$s, levels = 0:1, direction = "<")

core <- function() {
  predicted <- factor(as.integer(rows$s >= 0.5), 1:0)
  table <- caret::confusionMatrix(predicted, factor(rows$y, 1:0))
  roc <- curve()
  list(table, pROC::ci.auc(roc), pROC::coords(roc, "best"))
}

seconds <- function(work) system.time(work)[["elapsed"]]

switch(arguments[1],
  core = cat(min(replicate(3, seconds(core())))),
  bootstrap = {
    roc <- curve()
    cat(seconds(pROC::ci.auc(roc, method = "bootstrap", boot.n = 2000)))
  },
  script = print(core()))
