"""The look of a Word file: A4, one text font, and tables ruled as in a book."""

from __future__ import annotations

import io
import zipfile

_NAMESPACE = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
# Lengths are in twentieths of a point, and the sizes of fonts in halves.
_PAGE = f"""<w:document {_NAMESPACE}><w:body><w:sectPr><w:pgSz w:w="11906" w:h="16838"/>
<w:pgMar w:top="1247" w:right="1134" w:bottom="1247" w:left="1134"
 w:header="709" w:footer="709" w:gutter="0"/>
</w:sectPr></w:body></w:document>"""
_CENTRED = '<w:jc w:val="center"/>'


def _font(name: str, size: int) -> str:
    return f'<w:rFonts w:ascii="{name}" w:hAnsi="{name}" w:cs="{name}"/><w:sz w:val="{size}"/>'


def _spacing(before: int, after: int) -> str:
    return f'<w:spacing w:before="{before}" w:after="{after}"/>'


def _rule(side: str, weight: int) -> str:
    return f'<w:{side} w:val="single" w:sz="{weight}" w:space="0" w:color="000000"/>'


def _heading(level: int, size: int) -> tuple[str, str]:
    page = "<w:pageBreakBefore/>" if level == 1 else ""  # only a title, or a step that opens a page, has that
    layout = f'<w:keepNext/>{page}{_spacing(240, 120)}<w:outlineLvl w:val="{level - 1}"/>'
    return layout, f'<w:b/><w:sz w:val="{size}"/>'


# By the names that pandoc gives them: the layout of the paragraph, and its letters.
_PARAGRAPHS = {
    "Body Text": (_spacing(60, 100), ""),
    "First Paragraph": (_spacing(60, 100), ""),
    "Compact": (_spacing(30, 30), '<w:sz w:val="22"/>'),
    "Heading 1": _heading(1, 32),
    "Heading 2": _heading(2, 26),
    "Figure": (_CENTRED, ""),
    "Captioned Figure": (f"<w:keepNext/>{_CENTRED}", ""),
    "Image Caption": (_spacing(60, 160) + _CENTRED, ""),
    "Table Caption": (f"<w:keepNext/>{_spacing(120, 60)}{_CENTRED}", ""),
}
_STYLES = f"""<w:styles {_NAMESPACE}>
<w:docDefaults><w:rPrDefault><w:rPr>{_font("Times New Roman", 24)}<w:lang w:val="en-US"/></w:rPr>
</w:rPrDefault></w:docDefaults>
<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/></w:style>
<w:style w:type="character" w:styleId="VerbatimChar"><w:name w:val="Verbatim Char"/>
<w:rPr>{_font("Courier New", 18)}</w:rPr></w:style>
<w:style w:type="table" w:default="1" w:styleId="Table"><w:name w:val="Table"/>
<w:tblPr>{_CENTRED}<w:tblBorders>{_rule("top", 8)}{_rule("bottom", 8)}</w:tblBorders>
<w:tblCellMar><w:left w:w="100" w:type="dxa"/><w:right w:w="100" w:type="dxa"/></w:tblCellMar></w:tblPr>
<w:tblStylePr w:type="firstRow"><w:tcPr><w:tcBorders>{_rule("bottom", 4)}</w:tcBorders></w:tcPr>
</w:tblStylePr></w:style>
{{paragraphs}}</w:styles>"""


def template() -> bytes:
    """For pandoc's --reference-doc. It takes the parts that are missing here from its own."""
    paragraphs = "".join(
        f'<w:style w:type="paragraph" w:styleId="{name.replace(" ", "")}"><w:name w:val="{name}"/>'
        f'<w:basedOn w:val="Normal"/><w:qFormat/><w:pPr>{layout}</w:pPr><w:rPr>{letters}</w:rPr></w:style>'
        for name, (layout, letters) in _PARAGRAPHS.items()
    )
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, part in (("document", _PAGE), ("styles", _STYLES.format(paragraphs=paragraphs))):
            archive.writestr(zipfile.ZipInfo(f"word/{name}.xml"), part)
    return buffer.getvalue()
