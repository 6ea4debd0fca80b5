"""Tables of results: `roles` plans each one, and `build` makes them one Results."""
