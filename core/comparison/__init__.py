"""Significance tests, and the verdict that they add up to."""
