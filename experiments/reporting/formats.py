"""A table as Markdown, CSV and LaTeX. Text from the data stays text in each."""

import csv
import io
import re

from experiments.reporting.tables import Figure, Table

LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "±": r"$\pm$",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    **{character: f"\\{character}" for character in "&%$#_{}"},
}


def as_markdown(table: Table) -> str:
    grid = [list(map(_markdown, line)) for line in _grid(table)]
    widths = [max(3, *map(len, column)) for column in zip(*grid, strict=True)]
    numeric = list(map(table.is_numeric, table.columns))
    rule = [
        "-" * (w - 1) + (":" if right else "-") for w, right in zip(widths, numeric, strict=True)
    ]
    lines = [
        " | ".join(
            text.rjust(width) if right else text.ljust(width)
            for text, width, right in zip(line, widths, numeric, strict=True)
        )
        for line in [grid[0], rule, *grid[1:]]
    ]
    body = "".join(f"| {line} |\n" for line in lines)
    notes = "".join(f"- {_markdown(note)}\n" for note in table.notes)
    return f"## {_markdown(table.title)}\n\n{body}\n{notes}"


def as_csv(table: Table) -> str:
    """Numbers stay numbers: a deviation has a column of its own."""
    records: list[dict[str, str]] = []
    for row in table.rows:
        records.append({})
        for column, entry in row.items():
            if not isinstance(entry, Figure):
                records[-1][column] = re.sub(r"^(?=\s*[=+\-@]|[\t\r])", "'", entry)  # no formula
                continue
            records[-1][column] = f"{entry.mean:.{entry.digits}f}"
            if entry.deviation is not None:
                records[-1][f"{column}, deviation"] = f"{entry.deviation:.{entry.digits}f}"
    names = [name for column in table.columns for name in (column, f"{column}, deviation")]
    text = io.StringIO()
    writer = csv.DictWriter(text, [name for name in names if any(name in r for r in records)])
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue()


def as_latex(table: Table) -> str:
    header, *body = (" & ".join(map(_latex, line)) + r" \\" for line in _grid(table))
    alignment = "".join(_alignment(table, column) for column in table.columns)
    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{_latex(table.title)}}}",
        rf"\begin{{tabular}}{{{alignment}}}",
        *(r"\hline", header, r"\hline", *body, r"\hline"),
        r"\end{tabular}",
        rf"\par\smallskip{{\footnotesize {_latex(' '.join(table.notes))}}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _grid(table: Table) -> list[list[str]]:
    columns = table.columns
    return [columns, *([str(row.get(column, "")) for column in columns] for row in table.rows)]


def _alignment(table: Table, column: str) -> str:
    if table.is_numeric(column):
        return "r"
    long = any(len(str(row.get(column, ""))) > 60 for row in table.rows)
    return r"p{0.6\linewidth}" if long else "l"


def _markdown(text: str) -> str:
    """An underscore inside a word is plain already."""
    return re.sub(r"[\\`*\[\]<>|&~$]|(?<!\w)_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split()))


def _latex(text: str) -> str:
    return " ".join(text.split()).translate(str.maketrans(LATEX))
