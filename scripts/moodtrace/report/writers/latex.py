"""The tables as a LaTeX document that needs only the packages of a basic installation."""

import re
import unicodedata

from moodtrace.report.formatted import Formatted

_ESCAPES = str.maketrans(
    {sign: rf"\{sign}" for sign in "&%$#{}"}
    # In braces these start no option of a line break, and join no ligature.
    | {sign: f"{{{sign}}}" for sign in "[]*"}
    | {
        "_": r"\_\allowbreak{}",
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "`": r"\`{}",
        "\N{MINUS SIGN}": "$-$",
        "²": "$^2$",
    }
    | dict.fromkeys(map(chr, [*range(32), 127]), " ")
)
_LIGATURES = re.compile(r"([-,'])(?=\1)")
_IN_T1 = "ßæÆøØłŁœŒðÐþÞ\N{EN DASH}\N{EM DASH}\N{RIGHT SINGLE QUOTATION MARK}“”…"
_LAST_LATIN = 0x17E
_PREAMBLE = r"""\documentclass{article}
\usepackage[a4paper,landscape,margin=18mm]{geometry}
\usepackage{array,longtable,iftex}
\setlength{\tabcolsep}{3pt}
\setlength{\LTcapwidth}{\textwidth}
\ifPDFTeX
\usepackage[T1]{fontenc}
"""


def escaped(text: str) -> str:
    return _LIGATURES.sub(r"\1{}", unicodedata.normalize("NFC", text).translate(_ESCAPES))


def _stand_ins(text: str) -> str:
    """pdfLaTeX would stop at a letter that it has no glyph for, so it prints the letter's code."""
    return "".join(
        rf"\DeclareUnicodeCharacter{{{ord(sign):04X}}}{{(U+{ord(sign):04X})}}" + "\n"
        for sign in sorted(set(text) - set(_IN_T1))
        if not (unicodedata.normalize("NFD", sign)[0].isascii() and ord(sign) <= _LAST_LATIN)
    )


def _table(table: Formatted) -> str:
    columns = "".join(
        rf">{{\ragged{'left' if right else 'right'}\arraybackslash}}"
        rf"p{{\dimexpr {0.99 * share:.3f}\linewidth-2\tabcolsep}}"
        for share, right in zip(table.widths(), table.numeric, strict=True)
    )
    header = "\\hline\n" + " & ".join(map(escaped, table.header)) + r" \\ \hline"
    rows = [
        rf"\multicolumn{{{len(table.header)}}}{{l}}{{\textbf{{{escaped(row[0])}}}}} \\*"
        if table.is_heading(row)
        else " & ".join(map(escaped, row)) + r" \\"
        for row in table.rows
    ]
    caption = escaped(f"{table.title}. {table.explanation}".strip())
    return "\n".join(
        [
            rf"\begin{{longtable}}{{{columns}}}",
            rf"\caption{{{caption}}} \\",
            header + r" \endfirsthead",
            header + r" \endhead",
            r"\hline \endfoot",
            *rows,
            r"\end{longtable}",
        ]
    )


def latex_document(title: str, tables: list[Formatted]) -> str:
    body = "\n\n".join([rf"\section*{{{escaped(title)}}}", r"\footnotesize", *map(_table, tables)])
    return f"{_PREAMBLE}{_stand_ins(body)}\\fi\n\\begin{{document}}\n{body}\n\\end{{document}}\n"
