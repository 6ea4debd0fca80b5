"""Workings, practice and lessons: where each number comes from, and how to get it by hand."""
