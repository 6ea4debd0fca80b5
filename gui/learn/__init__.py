"""The Learn menu: lessons beside the live tabs, the working of any number, and practice."""
