"""Figures: geometry in points, and the one SVG writer."""
