"""`parity qualify`: evidence that this installation can be trusted."""
