"""Validates learners on a data set. `setup` and `results` are plain data, and light to import."""
