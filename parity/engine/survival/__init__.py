"""Measures of a risk model whose rows are followed for different lengths of time."""
