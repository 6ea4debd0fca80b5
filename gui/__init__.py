"""The window. It shows what `core` computes, and turns gestures into edits."""
