import csv
import io

from experiments.reporting.finished import Finished
from experiments.reporting.formats import as_csv, as_latex, as_markdown
from experiments.reporting.page import render_page
from experiments.reporting.tables import Figure, Table

TEXT = '=cmd|<script>"x"</script>\n\\input{a} 5% [b](c) & $_'
TABLE = Table(TEXT, [{"Words": TEXT, "Score": Figure(-1234.5, 1, 0.25)}], [TEXT])


def test_text_stays_text_in_a_spreadsheet_and_numbers_stay_numbers():
    rows = list(csv.reader(io.StringIO(as_csv(TABLE))))
    assert rows == [["Words", "Score", "Score, deviation"], [f"'{TEXT}", "-1234.5", "0.2"]]


def test_text_stays_text_in_markdown():
    row = as_markdown(TABLE).splitlines()[4]
    assert row.replace("\\|", "").count("|") == 3
    assert "\\<script\\>" in row and "\\[b\\]" in row


def test_text_stays_text_in_latex():
    latex = as_latex(TABLE)
    assert "\\input" not in latex and r"\textbackslash{}input\{a\} 5\% {[}b{]}(c) \& \$\_" in latex


def test_text_stays_text_in_the_page():
    cell = Finished("graph_onehot", TEXT, 0, {}, {"curves": []})
    box = [0, 0, 5, 5]
    cell.rows = [
        {
            "sentence_id": 1,
            "annotation_id": 1,
            "expression": TEXT,
            "box": box,
            "target": box,
            "size": [9, 9],
        }
        | {"relational": False, "mentions": [{"phrase": TEXT, "box": box}]}
    ]
    page = render_page({"listings": {}, "shows": "metrics"}, TABLE, [cell])
    assert "<script" not in page and '"x"' not in page and page.count("&lt;script&gt;") >= 7
