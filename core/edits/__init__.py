"""Pure edits: each gives a new Project, or raises InputError and changes nothing."""
