"""Any text as LaTeX that prints it as it is, with no package loaded."""

import re
import unicodedata
from functools import cache

from core.report.sheet import with_minus_signs
from core.text import UNDEFINED, one_line

_MATHS = {
    **{"−": "-", "±": r"\pm", "×": r"\times", "≤": r"\leq", "≥": r"\geq", "≈": r"\approx"},
    **{"≠": r"\neq", "∞": r"\infty", "√": r"\surd", "→": r"\to", "←": r"\gets", "ℓ": r"\ell"},
    **{"²": "^2", "³": "^3", "₀": "_0", "₁": "_1", "₂": "_2", "ς": r"\varsigma"},
    **{"▲": r"\bigtriangleup", "▼": r"\bigtriangledown"},
}
_GREEK = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
_MATHS |= {
    letter: f"\\{name}"
    for letter, name in zip("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ", _GREEK.split(), strict=True)
}
# Of Latin-1 and Latin Extended-A, LaTeX's default font encoding lacks these.
_IN_T1 = {"þ": "th", "Þ": "TH", "ð": "dh", "Ð": "DH", "đ": "dj", "Đ": "DJ", "ŋ": "ng", "Ŋ": "NG"}
_IN_T1 |= {"«": "guillemotleft", "»": "guillemotright", '"': "textquotedbl"}
_LETTERS = {
    **{mark: f"\\{mark}" for mark in "&%$#_{}"},
    **{letter: f"${command}$" for letter, command in _MATHS.items()},
    **{letter: rf"\UseTextSymbol{{T1}}{{\{name}}}" for letter, name in _IN_T1.items()},
    # These Greek letters have no commands, since they look like Latin ones.
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True)),
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    # After a row's \\ or a rule, these would be read as its argument.
    "[": "{[}",
    "*": "{*}",
    UNDEFINED: "--",
}
_ACCENTS = {
    **{"\u0300": r"\`", "\u0301": r"\'", "\u0302": r"\^", "\u0303": r"\~", "\u0304": r"\="},
    **{"\u0306": r"\u", "\u0307": r"\.", "\u0308": r"\"", "\u030c": r"\v", "\u0323": r"\d"},
    "\u0328": r"\UseTextAccent{T1}{\k}",
}
_KNOWN_TO_LATEX = re.compile("(?![ĦħĸĿŀŉŦŧ])[\x00-\u017e—‘’“”†‡•…‰€]")
# Most cells are like this, and are quicker passed over whole.
_PLAIN = re.compile(r"(?!.*(--|  ))[A-Za-z0-9-][A-Za-z0-9.,/ -]*(?<! )")
_QUOTED = re.compile(r'"([^"]*)"')


def escaped(text: str) -> str:
    if _PLAIN.fullmatch(text):
        return with_minus_signs(text).replace("−", _LETTERS["−"])
    text = one_line(unicodedata.normalize("NFC", text))
    text = _QUOTED.sub(r"“\1”", with_minus_signs(text))
    # Two hyphens would be joined into a dash.
    return "".join(_letter(letter) for letter in re.sub("-(?=-)", "-\u200c", text))


@cache
def _letter(letter: str) -> str:
    if letter in _LETTERS:
        return _LETTERS[letter]
    if unicodedata.category(letter) in ("Cc", "Cf"):
        return "{}"
    base, *accents = list(unicodedata.normalize("NFD", letter))
    if _KNOWN_TO_LATEX.match(letter) and "\u0328" not in accents:
        return letter
    written = _LETTERS.get(base, base)
    if not accents or not written.isascii() or not set(accents) <= set(_ACCENTS):
        return letter
    if written.startswith("$"):
        return rf"$\acute{{{written.strip('$')}}}$"
    # An accent above has to sit on the bare letter, so those below go on last.
    for accent in reversed(accents):
        written = f"{_ACCENTS[accent]}{{{written}}}"
    return written


def needs_another_font(latex: str) -> bool:
    """Whether it has letters of another script, such as Hebrew, Cyrillic or Chinese."""
    return bool(_KNOWN_TO_LATEX.sub("", latex))
