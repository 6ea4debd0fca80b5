"""From a file or pasted text to a Table of cells. `loader` is the way in."""
