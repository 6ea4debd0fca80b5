"""Files and pasted text in, typed data or one clear question out. `importer` is the way in.

    files/ -> Table -> kinds -> a Plan of each column's role -> Reading

`predictions/`, `results/`, `matrices/` and `dataset` each plan and build one kind, with the help of
`columns/`. `habits` has the words that people and tools use.
"""
