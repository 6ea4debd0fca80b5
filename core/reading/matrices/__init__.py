"""Confusion and cost matrices, written as a grid or as a list."""
