# ---- Follow-up times: Harrell's and Uno's C --------------------------------------------------

concordance_reading <- function(kind, v, index, influence) {
  cohort <- cohort_of(v)
  if (is.na(index)) return(NULL)
  moving(kind("survival::concordance", index), function() influence / cohort$weight,
         ranking_reach(v, index, size_of(cohort, cohort$case)))
}

by_concordance <- function(v, step, timewt) {
  cohort <- cohort_of(v)
  if (!any(cohort$case) || nrow(cohort) < 2) return(NULL)
  fit <- survival::concordancefit(survival::Surv(step, cohort$case), oriented_scores(v),
                                  weights = cohort$weight, timewt = timewt, reverse = TRUE,
                                  influence = 1)
  concordance_reading(from, v, fit$concordance, fit$dfbeta)
}

# Wolbers' form: a row with a competing event outlasts every case.
timed$harrell_c <- function(v) {
  cohort <- cohort_of(v)
  by_concordance(v, replace(cohort$step, cohort$status == 2, max(cohort$step) + 1L), "n")
}

# For each row, the weight of its concordant pairs and of all its pairs. A pair is a case and a row
# that is not placed before it, and weighs the product of their weights. survival has one weight for
# a row, so each case comes twice, and the pairs among the cases' own copies are taken off again.
pair_sums <- function(case, risk, case_place, case_weight, other_place, other_weight) {
  sums <- function(place, event, risk, weight) {
    if (length(place) < 2) return(cbind(0, 0))
    counts <- survival::concordancefit(survival::Surv(place, event), risk, weights = weight,
                                       reverse = TRUE, influence = 2)$influence
    weight * cbind(counts[, 1] + counts[, 3] / 2, rowSums(counts[, 1:3, drop = FALSE]))
  }
  other <- other_weight > 0
  copies <- seq_len(sum(case))
  both <- sums(c(case_place[case], other_place[other]), rep(1:0, c(sum(case), sum(other))),
               c(risk[case], risk[other]), c(case_weight[case], other_weight[other]))
  found <- matrix(0, length(case), 2)
  found[other, ] <- both[-copies, ]
  found[case, ] <- found[case, ] + both[copies, ] -
    sums(case_place[case], rep(1, sum(case)), risk[case], case_weight[case])
  found
}

# survival's own weights would take a competing event for a censoring. Wolbers et al. (2014) weight
# the pairs in which the competing event came first by both rows' chances to be followed so far.
timed$uno_c <- function(v) {
  cohort <- cohort_of(v)
  if (!any(cohort$status == 2)) return(by_concordance(v, cohort$step, "n/G2"))
  if (!any(cohort$case)) return(NULL)
  known <- cohort$weight * known_weights(v)
  place <- 2 * cohort$step
  sums <- pair_sums(cohort$case, oriented_scores(v), place, known * known_weights(v),
                    place - cohort$case, cohort$weight) +
    pair_sums(cohort$case, oriented_scores(v), -place, known, -place - 1,
              known * (cohort$status == 2))
  index <- sum(sums[, 1]) / sum(sums[, 2])
  concordance_reading(derived, v, index, 2 * (sums[, 1] - index * sums[, 2]) / sum(sums[, 2]))
}
