"""A project in, finished results out: all that a tab or a command shows."""
