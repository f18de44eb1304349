"""Exit codes. Scripts depend on them."""

DONE = 0
GATE_FAILED = 1
CANNOT_RUN = 2
DUPLICATE = 3
INTERRUPTED = 130
