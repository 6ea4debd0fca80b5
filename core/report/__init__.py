"""Results as tables of text, shared by the window, the command line and exports."""
