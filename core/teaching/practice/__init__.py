"""Exercises to do by hand, and their printed sheets."""
