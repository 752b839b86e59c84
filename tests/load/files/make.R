# Writes the R and SAS files in this folder: Rscript make.R
cases <- data.frame(
  truth = factor(c("Poor", "Good", "Poor", NA, "Good"), levels = c("Unused", "Poor", "Good")),
  pred = c("Poor", "Poor", NA, "Good", "Good"),
  score = c(0.1 + 0.2, 1 / 3, 0.9, 0.4, 0.05),
  grade = c(3L, NA, 5L, 1L, 2L),
  flag = c(TRUE, FALSE, TRUE, FALSE, NA),
  site = c("Z\u00fcrich", "\u5317\u4eac", "Z\u00fcrich", "\u5317\u4eac", "Z\u00fcrich"),
  seen = as.Date("2024-01-01") + 0:4
)
saveRDS(cases, "cases.rds")
save(cases, file = "cases.RData", compress = "xz")
counts <- as.table(matrix(c(5L, 2L, 1L, 7L), 2,
  dimnames = list(Prediction = c("no", "yes"), Reference = c("no", "yes"))))
saveRDS(counts, "table.rds")
saveRDS(caret::confusionMatrix(counts), "caret.rds")
# SAS has neither factors nor logicals, but has tagged missing values such as .A.
sas <- transform(cases, truth = as.character(truth), flag = as.numeric(flag), grade = as.numeric(grade))
sas$grade[2] <- haven::tagged_na("A")
haven::write_sas(sas, "cases.sas7bdat")
