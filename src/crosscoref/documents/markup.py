"""Turns HTML, as feeds and APIs put it in a text field, into the text that a reader would see."""

import re
from html import unescape
from html.entities import html5
from html.parser import HTMLParser

_BLOCKS = (
    "p div li ul ol dl dt dd h1 h2 h3 h4 h5 h6 blockquote pre table tr td th hr figure figcaption "
    "article section header footer aside nav main body html center"
).split()
_INLINE = "a b i u em strong span font small sub sup cite code mark time br img".split()
_UNSEEN = ("script", "style", "title", "template", "svg")
_NAMES = "|".join([*_BLOCKS, *_INLINE, "iframe"])
# Neither "a < b" nor a ticker such as <A> or <BR> is markup.
_TAG = re.compile(
    rf"(?i:</(?:{_NAMES})>|<(?:{_NAMES})\s+[\w-]+=(?:[\"']|http)|<[bh]r ?/>)|<(?:br|p|li)>"
    r"|(?:\A|[.!?]\n?)<(?:BR|P)>|<!--.{0,200}-->"
)
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.S)
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|(\w{2,31}));")
_ROOT = re.compile(r"(?:\s|<\?[^>]*>|<!--(?>.*?-->)|<![^>]*>)*+<([\w:.-]+)[\s>]", re.S)
# NewsAPI and GNews cut a text short, often within a word, and say how much is missing.
_CUT_NOTE = re.compile(r"\[\+?\d[\d,]* chars\]\s*\Z")
_CUT_WORD = re.compile(r"(?:</?\w[^<>]*|</?|[^\s<>]*)(?:…|\.\.\.)\s*\Z")


def plain_text(text: str) -> str:
    """The text without tags, entities or a closing "[+1234 chars]". Other text stays as it is."""
    if note := _CUT_NOTE.search(text):
        word = _CUT_WORD.search(text, max(note.start() - 300, 0), note.start())
        text = text[: (word or note).start()].rstrip() + " …"
    for _ in range(2):  # feeds often escape their markup once too often
        text = _CDATA.sub(r"\1", text)
        text = html_text(text) if _TAG.search(text) else _ENTITY.sub(_character, text)
    return text


def is_cut_short(text: str) -> bool:
    return _CUT_NOTE.search(text) is not None


def root_of(text: str) -> str | None:
    """The name of the first element, if the text is XML or HTML."""
    root = _ROOT.match(text)
    return root[1] if root and re.search(r"</[\w:.-]+>|<\?xml|<!", text) else None


def is_html_element(name: str) -> bool:
    return name.lower() in _BLOCKS + _INLINE


def html_text(html: str) -> str:
    """All the visible text, with a blank line between blocks."""
    parser = _TextParser()
    parser.feed(html.replace("<![", "<!"))  # the parser raises on Word's <![if ...]>
    parser.close()
    return evenly_spaced("".join(parser.parts))


def evenly_spaced(text: str) -> str:
    """Single spaces within lines, and at most one blank line between them."""
    lines = (" ".join(line.split()) for line in text.splitlines())
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def _character(entity: re.Match[str]) -> str:
    """Decodes one HTML entity. `unescape` alone would also decode the "&not" of "&notes;"."""
    return unescape(entity[0]) if not entity[1] or f"{entity[1]};" in html5 else entity[0]


class _TextParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._unseen: str | None = None  # the open element whose text is not shown

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in _UNSEEN and not self._unseen:
            self._unseen = tag
        self.handle_data("\n\n" if tag in _BLOCKS else "\n" if tag == "br" else "")

    def handle_endtag(self, tag: str) -> None:
        if tag == self._unseen:
            self._unseen = None
        self.handle_data("\n\n" if tag in _BLOCKS else "")

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self.parts.append(data)
