"""What can be done to any measure: intervals, resampling and comparisons, each written once."""
