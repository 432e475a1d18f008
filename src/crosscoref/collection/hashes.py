"""Corrections outlive removed documents, so they hold hashes. How these are made never changes."""

import hashlib
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

_IGNORED = re.compile("[\u0300-\u036f\u00ad]")
_WITHIN_WORDS = re.compile(r"(?<=\w)['’‘ʼ`](s\b)?|(?<=\b[a-z])\.(?=[a-z]\b)")


def hashed(parts: Sequence[str]) -> int:
    digest = hashlib.sha256(" ".join(parts).encode("utf-8", "replace")).digest()
    return int.from_bytes(digest[:7])


def folded(wording: str) -> list[str]:
    """Its words as `find` read them in format 1: without case, accents and apostrophes."""
    plain = _IGNORED.sub("", unicodedata.normalize("NFKD", wording).casefold())
    return re.findall(r"[^\W_]+", _WITHIN_WORDS.sub("", plain))


@lru_cache(maxsize=1 << 16)
def key(wording: str) -> int:
    return hashed(folded(wording) or [wording])
