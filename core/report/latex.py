"""A table as LaTeX."""

from core.report.sheet import Cell, Sheet, one_line
from core.text import UNDEFINED

_LATEX = {
    **{mark: f"\\{mark}" for mark in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # After a row's \\ or a rule, these would be read as its argument.
    "[": "{[}",
    "*": "{*}",
    UNDEFINED: "--",
    "−": "$-$",
    "±": r"$\pm$",
    "α": r"$\alpha$",
    "β": r"$\beta$",
    "χ": r"$\chi$",
    "²": "$^2$",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
    "▲": r"$\bigtriangleup$",
    "▼": r"$\bigtriangledown$",
    '"': r"\textquotedbl{}",
}


def as_latex(sheet: Sheet) -> str:
    """Needs the booktabs package."""

    def escaped(text: str) -> str:
        return "".join(_LATEX.get(letter, letter) for letter in one_line(text))

    def shown(cell: Cell) -> str:
        text = escaped(cell.text)
        if cell.number is not None and cell.text.startswith("-"):
            text = "$-$" + text[1:]
        return rf"\textbf{{{text}}}" if cell.strong else text

    columns = "".join(
        "r" if sheet.is_numeric(place) else "l" for place in range(len(sheet.headers))
    )
    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{escaped(sheet.title)}}}",
        rf"\begin{{tabular}}{{{columns}}}",
        r"\toprule",
        " & ".join(map(escaped, sheet.headers)) + r" \\",
        r"\midrule",
        *(" & ".join(map(shown, row)) + r" \\" for row in sheet.rows),
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"
