"""Where a row can have several labels: the measures of all labels together."""
