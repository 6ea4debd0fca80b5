"""Tables of predictions: `roles` plans each one, and `build` makes them one Predictions."""
