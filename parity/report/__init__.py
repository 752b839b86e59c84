"""Results in; HTML, PDF, JSON and CSV out. Nothing here computes a statistic."""
