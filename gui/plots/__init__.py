"""Draws charts, for the screen and for exported figures."""
