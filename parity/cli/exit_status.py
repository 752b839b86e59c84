"""Exit statuses. Pipelines depend on them."""

HOLDS = 0
FAILED = 1
BAD_INPUT = 2
INCOMPLETE = 3
INTERRUPTED = 130
