"""The commands that need Qt."""
