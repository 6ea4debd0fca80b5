"""Figures, reports and tables, written to files or to the clipboard."""
