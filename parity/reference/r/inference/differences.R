# ---- Differences of proportions: PropCIs -----------------------------------------------------

# Of the rows that a proportion is taken among: the weight that counts for one model alone.
discordant <- function(v, task) {
  hit <- fractions[[usual_name(task$measure)]][1]
  one <- counted_rows(v, hit)
  other <- counted_rows(other_view(v, task), hit)
  c(total_of(v, one & !other), total_of(v, other & !one))
}

mcnemar_p <- function(only, correct) {
  from("stats::mcnemar.test",
       stats::mcnemar.test(matrix(c(0, only, 0), 2), correct = correct)$p.value)
}

modifiers$mcnemar <- function(v, task) {
  only <- discordant(v, task)
  list(only_first = derived("base::sum", only[1]), only_second = derived("base::sum", only[2]),
       p_value = mcnemar_p(only, TRUE))
}

# Tango's interval, for where PropCIs is not installed or cannot be given the level.
own_tango <- function(only, size, z) {
  gap <- only[1] - only[2]
  error <- function(delta) {
    roots <- Re(polyroot(c(-only[2] * delta * (1 - delta), (2 - gap) * delta - sum(only), 2)))
    sqrt(max(2 * max(roots) + delta * (1 - delta), 0) / size)
  }
  vapply(c(-1, 1), function(side) {
    beyond <- function(delta) abs(gap - delta) - z * error(delta)
    if (beyond(side) <= 1e-12) side else
      stats::uniroot(beyond, c(gap + side * 1e-12, side), tol = 1e-12)$root
  }, 0)
}

modifiers$tango <- function(v, task) {
  one <- share_of(v, task$measure)
  if (one$total == 0) return(undefined("base::table"))
  counts <- discordant(v, task)
  only <- counts / one$total
  size <- one$total
  z <- either_side(v)[2]
  p_value <- mcnemar_p(counts, FALSE)
  if (!is_plain(v)) {
    gap <- gap_between(one$estimate, share_of(other_view(v, task), task$measure)$estimate)
    z <- t_quantile(v$settings$level, gap$degrees)
    if (is.na(z)) return(undefined("base::table"))
    size <- effective_size(sum(only) - diff(only)^2, gap)
    if (is.na(size)) size <- one$least_size()
    counts <- only * size
    statistic <- abs(diff(only)) * sqrt(size / sum(only))
    p_value <- derived("stats::pt", 2 * stats::pt(-statistic, gap$degrees))
  }
  # Under a design PropCIs gets counts and a level that our code worked out.
  kind <- if (is_plain(v)) from else derived
  by_package <- if (z < 5 && at_hand(v, "PropCIs")) tryCatch(error = function(error) NULL, {
    suppressWarnings(PropCIs::scoreci.mp(counts[2], counts[1], size,
                                         2 * stats::pnorm(z) - 1)$conf.int)
  })
  c(list(p_value = p_value),
    if (length(by_package) == 2) ends(kind, "PropCIs::scoreci.mp", by_package) else {
    ends(derived, "stats::uniroot", own_tango(only, size, z))
  })
}

# `bounds_of` gives each side's own interval.
newcombe <- function(v, task, bounds_of) {
  sides <- list(v, other_view(v, task))
  shares <- lapply(sides, share_of, task$measure)
  if (shares[[1]]$total == 0 || shares[[2]]$total == 0) return(c(NA_real_, NA_real_))
  reach <- Map(function(v, share) abs(bounds_of(v, task$measure) - share$value), sides, shares)
  shares[[1]]$value - shares[[2]]$value + c(-1, 1) * joint_margins(shares, reach)
}

modifiers$newcombe <- function(v, task) {
  source <- if (is_plain(v)) "stats::prop.test" else "survey::svyciprop"
  ends(derived, source, newcombe(v, task, function(...) plain(interval_of(...))))
}

modifiers$widened_newcombe <- function(v, task) {
  holding(modifiers$newcombe(v, task), newcombe(v, task, share_guard))
}

# The warning is about small expected counts.
modifiers$two_proportions <- function(v, task) {
  if (!is_plain(v)) return(modifiers$contrast(v, task))
  n <- sapply(shares_of(both_sides(v, task)), function(share) c(share$hits, share$total))
  if (any(n[2, ] == 0)) return(undefined("base::table"))
  test <- suppressWarnings(stats::prop.test(n[1, ], n[2, ], correct = FALSE))
  list(p_value = from("stats::prop.test", test$p.value))
}

both_sides <- function(v, task) {
  lapply(list(v, other_view(v, task)), function(v) list(v = v, measure = task$measure))
}

modifiers$quotient_interval <- function(v, task) ratio_bounds(both_sides(v, task))

modifiers$`widened quotient_interval` <- function(v, task) {
  holding(ratio_bounds(both_sides(v, task)), ratio_guard(both_sides(v, task)))
}
