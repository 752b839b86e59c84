"""The audit file, the reviewer's bundle, and its verification."""
