"""Everything that Foldwise reads and computes, with no window."""

__version__ = "0.2.0"
