"""What holds a statistic to the truth where no R package computes it.

tests/catalogue/test_oracles.py fails on a row that names none.
"""

SCIKIT_LEARN = "scikit-learn"
BY_HAND = "a value worked out by hand"
SIMULATION = "a simulation of its coverage or size"
REPEATED_ROWS = "the package, on rows repeated as often as their weights say"
