"""Keeps a window's work: in its project file, and in a recovery copy until it is saved."""
