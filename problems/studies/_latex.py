"""Names and numbers as LaTeX, for any engine and font encoding."""

import re
import unicodedata

_GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"
_VARIANTS = dict(zip("ϵςϑϕϖϱ", ["epsilon", "varsigma", "vartheta", "phi", "varpi", "varrho"]))
_LIKE_LATIN = dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo"))  # noqa: RUF001
_SYMBOLS = {"≤": "leq", "≥": "geq", "≠": "neq", "≈": "approx", "∞": "infty", "√": "surd"}


def _greek(letter: str) -> str:
    name = unicodedata.name(letter).split()[-1].replace("LAMDA", "LAMBDA")
    return name.capitalize() if letter.isupper() else name.lower()


_ESCAPES = str.maketrans(
    {
        **{character: "\\" + character for character in "&%$#_{}"},
        **{character: f"${character}$" for character in "<>|"},
        # After the "\\" that ends a row, these two would be read as its options.
        **{character: f"{{{character}}}" for character in "[*"},
        **{letter: f"$\\{_greek(letter)}$" for letter in _GREEK},
        **{symbol: f"$\\{name}$" for symbol, name in (_VARIANTS | _SYMBOLS).items()},
        **_LIKE_LATIN,
        "\N{MINUS SIGN}": "$-$",
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\char34}",
    }
)
_LIGATURE = re.compile(r"([-',])(?=\1)")
_NUMBER = re.compile(r"(-?)(inf|[\d.]+)(?:e([+-]\d+))?")
_MARK = re.compile(r"(?<= )[+-]$")


def latex_text(text: str) -> str:
    return _LIGATURE.sub(r"\1{}", text.translate(_ESCAPES))


def latex_figures(text: str) -> str:
    """With true minus signs, powers of ten and infinities."""
    return _MARK.sub(r"$\g<0>$", _NUMBER.sub(_number, text.translate(_ESCAPES)))


def _number(match: re.Match[str]) -> str:
    sign, digits, exponent = match.groups()
    if digits == "inf":
        return rf"${sign}\infty$"
    if exponent:
        return rf"${sign}{digits}\times10^{{{int(exponent)}}}$"
    return f"$-{digits}$" if sign else digits
