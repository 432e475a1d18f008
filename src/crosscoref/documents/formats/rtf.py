"""Extracts the text of an RTF file, which some databases name .doc."""

import re
from pathlib import Path

from crosscoref.documents.formats.article import Unreadable, linked

_FIELD = re.compile(r'(\{\\field\b[^"]{0,500}?)HYPERLINK\s+(?:\\\\l\s+)?"([^"]*)"')
_PARAGRAPH_END = re.compile(r"\\\\|\\(?:par|row)(?![a-z])|\\\r?\n")


def text_of(path: Path) -> str:
    from striprtf.striprtf import rtf_to_text

    # RTF is ASCII, and spells other characters by its own escapes.
    source = path.read_bytes().decode("cp1252", "replace")
    if source.count("{") > source.count("}") and not source.rstrip().endswith("}"):
        raise Unreadable("the RTF file is cut short; download it again")
    # The library would leave each link's address in the text.
    source = _FIELD.sub(lambda f: linked(re.sub(r"[\\{}]", "", f[2])) + f[1], source)
    # Ending each paragraph twice puts a blank line after it. An escaped backslash ends none.
    source = _PARAGRAPH_END.sub(
        lambda end: end[0] if end[0] == "\\\\" else rf"\par{end[0]}", source
    )
    # A character beyond 16 bits comes as two halves.
    halves = rtf_to_text(source, errors="replace").encode("utf-16", "surrogatepass")
    return halves.decode("utf-16", "replace")
