"""One threshold sweep, and all that derives from it."""
