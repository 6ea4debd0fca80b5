"""Files and pasted text in, typed data or one clear question out."""
