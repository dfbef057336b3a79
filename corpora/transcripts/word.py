"""Takes the text out of a Word file, as it reads with all tracked changes accepted."""

import io
import re
from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from relextract.corpora.transcripts.archives import open_archive, read_member
from relextract.corpora.transcripts.limits import MAX_NESTING, MAX_XML_TAGS
from relextract.resources.errors import InputError

_DOCUMENT = re.compile(r"word/document\d*\.xml")
_HIDDEN = ("del", "moveFrom", "Fallback", "tabs", "pPrChange")
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def word_paragraphs(data: bytes, name: str) -> list[str]:
    """The paragraphs, with headings and list items marked as in Markdown.

    A table comes as one paragraph, with a line for each row and tabs between cells.
    """
    with open_archive(io.BytesIO(data), name) as archive:
        members = archive.namelist()
        document = next(filter(_DOCUMENT.fullmatch, sorted(members)), None)
        if document is None:
            raise InputError(f"{name}: this is {_describe(members)}")
        xml = read_member(archive, document, name)
    if xml.count(b"<") > MAX_XML_TAGS:
        raise InputError(f"{name}: the document is too large: the limit is {MAX_XML_TAGS:,} XML tags")
    body = _Body(name)
    parser = DefusedXMLParser(target=body, forbid_dtd=True)
    try:
        parser.feed(xml)
        parser.close()
    except DefusedXmlException:
        raise InputError(
            f"{name}: refused: the document declares a DTD or XML entities, as Word never does"
        ) from None
    except InputError:
        raise
    except (ParseError, ValueError, LookupError) as error:
        raise InputError(f"{name}: the document is damaged or cut off ({error})") from None
    return body.paragraphs


def _describe(members: list[str]) -> str:
    if "xl/workbook.xml" in members:
        return "an Excel workbook; save the sheet as CSV"
    if "content.xml" in members:
        return "an OpenDocument file; save it as .docx, text or CSV"
    return "a zip archive, not a Word document; unpack it and give the transcripts inside"


class _Body:
    """Collects text as the parser meets it, so that no tree is built."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.paragraphs: list[str] = []
        self.parts: list[str] = []
        self.open: list[str] = []
        self.marker = ""
        self.hidden = self.tables = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        space, _, local = tag.rpartition("}")
        local = local if "wordprocessingml" in space or local == "Fallback" else ""
        self.open.append(local)
        if len(self.open) > MAX_NESTING:
            raise InputError(
                f"{self.name}: the document is nested too deeply: the limit is {MAX_NESTING} levels"
            )
        self.hidden += local in _HIDDEN
        self.tables += local == "tbl"
        if self.hidden:
            return
        if local in _CHARACTERS:
            self.parts.append(" " if self.tables and local != "noBreakHyphen" else _CHARACTERS[local])
        elif local == "numPr":
            self.marker = self.marker or "- "
        elif local == "pStyle":
            style = "".join(attributes.values()).lower()
            if style.startswith(("heading", "title", "subtitle")):
                self.marker = "# "
            elif style.startswith(("listbullet", "listnumber")):
                self.marker = "- "

    def data(self, text: str) -> None:
        if self.open[-1] == "t" and not self.hidden:
            self.parts.append(text)

    def end(self, tag: str) -> None:
        local = self.open.pop()
        self.hidden -= local in _HIDDEN
        self.tables -= local == "tbl"
        if self.hidden:
            return
        if self.tables:
            self.parts.append({"p": " ", "tc": "\t", "tr": "\n"}.get(local, ""))
        elif local in ("p", "tbl"):
            text = "".join(self.parts).strip("\n")
            self.paragraphs.append(self.marker + text if local == "p" and text.strip() else text)
            self.parts, self.marker = [], ""

    def close(self) -> None:
        """The parser requires this method."""
