# Two validation studies with follow-up times, from data that R's survival package ships. The
# package is under the LGPL, so the files are made here and are not kept in the repository.
# Usage: Rscript make_follow_up.R FOLDER

library(survival)
folder <- commandArgs(TRUE)[1]
dir.create(folder, showWarnings = FALSE, recursive = TRUE)

risk_by <- function(fit, rows, horizon) {
  c(1 - summary(survfit(fit, rows, se.fit = FALSE), times = horizon)$surv)
}

# Breast cancer: recurrence or death within five years. The models are fitted in Rotterdam's tumour
# bank and validated in a trial of the German Breast Cancer Study Group (Royston and Altman 2013).
dutch <- subset(rotterdam, nodes > 0)
dutch <- transform(dutch, years = ifelse(recur == 1, rtime, dtime) / 365.25,
                   status = pmax(recur, death))
german <- transform(gbsg, years = rfstime / 365.25,
                    size = cut(size, c(0, 20, 50, Inf), levels(dutch$size)))
clinical <- coxph(Surv(years, status) ~ size + log(nodes) + I(grade == 3), dutch)
receptor <- update(clinical, ~ . + log1p(pgr))
write.csv(with(german, data.frame(patient = pid, years, status, menopause = meno,
                                  clinical = risk_by(clinical, german, 5),
                                  with_receptor = risk_by(receptor, german, 5))),
          file.path(folder, "breast.csv"), row.names = FALSE)

# Monoclonal gammopathy: progression to a plasma cell malignancy within 120 months, with death as a
# competing event (Kyle et al. 2002). A Fine-Gray model is fitted on the patients diagnosed before
# 1984, and validated on the later ones.
patients <- transform(subset(mgus2, !is.na(mspike)), months = ifelse(pstat == 1, ptime, futime),
                      outcome = factor(ifelse(pstat == 1, 1, 2 * death), 0:2,
                                       c("censored", "progression", "death")))
earlier <- finegray(Surv(months, outcome) ~ age + mspike, subset(patients, dxyr < 1984),
                    etype = "progression")
fit <- coxph(Surv(fgstart, fgstop, fgstatus) ~ age + mspike, earlier, weights = fgwt)
later <- subset(patients, dxyr >= 1984)
write.csv(with(later, data.frame(patient = id, months, outcome, risk = risk_by(fit, later, 120))),
          file.path(folder, "gammopathy.csv"), row.names = FALSE)
