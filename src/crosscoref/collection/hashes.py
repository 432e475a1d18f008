"""Makes the hashes that stand for removable words. They are stored, so they must never change."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

_IGNORED = re.compile("[\u0300-\u036f\u00ad]")
_ENDING = re.compile(r"(?<=...)(?:ing|ed|es|e|s)$")
_WITHIN_WORDS = re.compile(r"(?<=\w)['’‘ʼ`](s\b)?|(?<=\b[a-z])\.(?=[a-z]\b)")


def digest(*content: Any) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]


def hashed(parts: Sequence[str]) -> int:
    return int.from_bytes(hashlib.sha256(" ".join(parts).encode("utf-8", "replace")).digest()[:7])


def folded(wording: str) -> list[str]:
    """Its words, without case, accents and apostrophes."""
    plain = _IGNORED.sub("", unicodedata.normalize("NFKD", wording).casefold())
    return re.findall(r"[^\W_]+", _WITHIN_WORDS.sub("", plain))


@lru_cache(maxsize=1 << 16)
def key(wording: str) -> int:
    return hashed(folded(wording) or [wording])


def stem_key(text: str) -> int:
    """The same for "acquires" and "acquired"."""
    return hashed(["=", *(_ENDING.sub("", word) for word in folded(text))])
