"""Lesson files: their steps, their data, and what a step sets up or waits for."""
