"""Tolerances, the status of each check, and the verdict."""
