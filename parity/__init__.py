"""Audit a classifier's metrics in Python against R."""
