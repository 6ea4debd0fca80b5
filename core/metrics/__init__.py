"""Confusion and cost matrices, and the metrics that come from them."""
