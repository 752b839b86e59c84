"""Measures of a classifier: small pure functions of tallies, each known by its name."""
