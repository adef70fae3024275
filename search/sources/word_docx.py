"""The text of a DOCX file's body, as it reads with tracked changes accepted."""

import zlib
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import docx

from core import limits
from core.errors import Refused
from search.sources.paragraphs import Paragraphs

_UNSEEN = {"del", "moveFrom", "Fallback", "pPr", "rPr"}  # A fallback repeats a text box for old readers.
_CHARACTERS = {"tab": " ", "ptab": " ", "noBreakHyphen": "-"}
# What zipfile, python-docx and lxml (a SyntaxError) raise for a file that is not a whole, open DOCX.
_BROKEN = (
    BadZipFile,
    zlib.error,
    EOFError,
    RuntimeError,
    KeyError,
    ValueError,
    AttributeError,
    SyntaxError,
    OSError,
)


def text(path: Path) -> str:
    file = path.open("rb")
    try:
        with file:
            # zipfile unpacks no more of a member than the size that it declares.
            if sum(member.file_size for member in ZipFile(file).infolist()) > limits.WORD_FILE:
                raise Refused(
                    f"It unpacks to more than {limits.WORD_FILE // limits.MEGABYTE} MB. Remove its pictures."
                )
            document = docx.Document(file)
            body = document.element.body
            raised = {style.styleId for style in document.styles.element.style_lst if _raised(style)}
    except _BROKEN as error:
        raise Refused(
            "This is not a DOCX file, or it is damaged or has a password. Save it from Word as .docx."
        ) from error
    paragraphs = Paragraphs()
    if body is not None:
        _walk(body, paragraphs, raised)
    return paragraphs.text()


def _property(element: Any, name: str) -> str | None:
    """The value of a run's or a style's property, which is on if it stands there without one."""
    found = element.find(f"{{*}}rPr/{{*}}{name}")
    return None if found is None else next(iter(found.values()), "true")


def _raised(element: Any) -> bool:
    return _property(element, "vertAlign") == "superscript"


def _walk(parent: Any, paragraphs: Paragraphs, raised_styles: set[str]) -> None:
    # python-docx's own `paragraphs` and `runs` leave out insertions, content controls and smart tags.
    for element in parent.iterchildren("{*}*"):
        tag = element.tag.rpartition("}")[2]
        if tag in _UNSEEN or (tag == "r" and _property(element, "vanish") in ("true", "1", "on")):
            continue
        if tag == "t":
            raised = _raised(parent) or _property(parent, "rStyle") in raised_styles
            paragraphs.add(element.text or "", raised=raised)
        elif tag in _CHARACTERS:
            paragraphs.add(_CHARACTERS[tag])
        elif tag in ("br", "cr"):
            paragraphs.break_line()
        elif tag == "tr":
            paragraphs.open_row()
            _walk(element, paragraphs, raised_styles)
            paragraphs.close_row()
        elif tag == "tc":
            _walk(element, paragraphs, raised_styles)
            paragraphs.end_cell()
        elif tag == "p":
            paragraphs.end_paragraph()
            _walk(element, paragraphs, raised_styles)
            paragraphs.end_paragraph()
        else:
            _walk(element, paragraphs, raised_styles)
