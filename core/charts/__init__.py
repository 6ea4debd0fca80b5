"""What each plot shows, as plain data. The window and the exported figures draw the same charts."""
