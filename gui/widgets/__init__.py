"""Parts that tabs and dialogs are built from."""
