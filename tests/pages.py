"""Asking the page's one function, and reading its HTML."""

import base64
import io
import json
import re
from html import unescape
from html.parser import HTMLParser

import openpyxl

from exactfit.web.replies import reply

LINE = "x\ty\n1\t6\n2\t9\n3\t10\n4\t12\n5\t13"  # y = 4.9 + 1.7x, by hand from Σx = 15, Σy = 50, Σxy = 167


def ask(changes=(), download=None, **form):
    answer = json.loads(reply(json.dumps({"form": form, "changes": list(changes), "download": download})))
    assert "crashed" not in answer
    return answer


def parts(**form):
    return ask(**form)["parts"]


def words(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html)).split())


def dropped(name, content, field="data"):
    return {f"{field}_name": name, f"{field}_file": base64.b64encode(content).decode()}


def workbook(table):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for line in table.splitlines():
        book.active.append([cell if cell.isalpha() else int(cell) for cell in line.split("\t")])
    book.save(content)
    return content.getvalue()


def elements(html):
    """Each tag's name and attributes."""
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda name, attributes: found.append((name, dict(attributes)))
    parser.feed(html)
    return found


def settings(html):
    return [json.loads(each["data-set"]) for _name, each in elements(html) if "data-set" in each]


def marked(html):
    return [unescape(text) for text in re.findall(r"<mark[^>]*>([^<]*)", html)]


# It takes minutes, in any engine.
SLOW = {
    "data": "x = 1..300000\ny = 2..300001",
    "model": "y = a + b*sin(x) + c*ln(x) + d*exp(1/x)",
    "digits": "1000",
}
