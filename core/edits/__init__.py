"""Pure edits: each takes a Project and gives a new one, or raises InputError and changes nothing."""
