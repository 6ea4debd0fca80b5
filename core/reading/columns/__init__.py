"""What every kind of table may have: true classes, ids, folds and the pairing of rows."""
