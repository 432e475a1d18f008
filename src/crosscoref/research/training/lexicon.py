"""Adds to our own lists what maintained sources know of names and words."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from cleanco.termdata import terms_by_country
from nicknames import NickNamer

from crosscoref.lexicon.lists import Entries, Lexicon, Words, packaged
from crosscoref.research.corpora.wordnet import WordNet

_SENSES = 3  # the commonest of a word, as noun and as verb
_OFTEN = 0.08  # the share of a place's uses that follow "in"
_EVENTFUL = "act event process communication state possession cognition".split()


def build_lexicon(news: list[str], net: WordNet, aliases: dict[str, set[str]]) -> Lexicon:
    """`news` shows which words are common; `aliases` has each predicate's verbs."""
    base, common, places = packaged(), _common(news), _places(news)
    bearers = _organizations(net)
    forms = {term.replace(".", "") for terms in terms_by_country.values() for term in terms}
    legal = {
        f for f in forms - common - places - {*base.usual, *bearers} if re.fullmatch("[a-z]+", f)
    }
    nicknames = NickNamer().canonical_lookup
    return replace(
        base,
        legal=base.legal | legal,
        common=common,
        places=places,
        bearers=bearers,
        nicknames={nick: " ".join(sorted(nicknames[nick])) for nick in sorted(nicknames)},
        senses=_senses(net, aliases, common),
    )


def _common(news: Iterable[str]) -> Words:
    """The words that are more often in lower case than capitalised, inside a sentence."""
    inside = re.compile(r"(?<=[a-z,] )[A-Za-z][a-z]*\b")
    uses = Counter(word for text in news for word in inside.findall(text.partition("\n")[2]))
    return frozenset(word for word in uses if word.islower() and uses[word] > uses[word.title()])


def _places(news: Iterable[str]) -> Words:
    name = re.compile(
        r"(?<=[a-z,])( in(?: the)?)? ((?:[A-Z][a-z]+ )*[A-Z][a-z]+)\b(?!['’ -]\w*[A-Z]|['’])"
    )
    found = [
        (place.lower().replace(" ", "_"), bool(after_in))
        for text in news
        for after_in, place in name.findall(text)
    ]
    uses, after_ins = Counter(p for p, _ in found), Counter(p for p, after_in in found if after_in)
    return Words(place for place in after_ins if after_ins[place] >= max(2, _OFTEN * uses[place]))


def _organizations(net: WordNet) -> Entries:
    """Maps each name of a WordNet group that has several to one of them. Names that two groups
    share are left out."""
    groups = (s["members"] for s in net.synsets.values() if s["file"] == "noun.group")
    names = [
        {
            "_".join(re.findall(r"\w+", re.sub("[.']", "", n).lower()))
            for n in synonyms
            if n[0].isupper()
        }
        for synonyms in groups
    ]
    uses = Counter(name for synonyms in names for name in synonyms)
    unambiguous = ({name for name in synonyms if uses[name] == 1} for synonyms in names)
    return {
        name: min(synonyms)
        for synonyms in unambiguous
        if len(synonyms) > 1
        for name in sorted(synonyms)
    }


def _senses(net: WordNet, aliases: dict[str, set[str]], common: Words) -> Entries:
    numbers: dict[str, int] = {}

    def short(synsets: Iterable[str]) -> set[str]:
        return {f"{numbers.setdefault(id_, len(numbers)):x}" for id_ in synsets}

    def lemmas(keys: Iterable[str], pos: str = "12") -> set[str]:
        """From sense keys, such as "acquire%2:40:00::", where 1 is a noun and 2 a verb."""
        return {lemma for lemma, rest in (key.split("%") for key in keys) if rest[0] in pos}

    found = {}
    for word in sorted(common | aliases.keys()):
        entry = net.senses.get(word.replace("_", " "), {})
        senses = [sense for pos in "nv" for sense in entry.get(pos, [])[:_SENSES]]
        synsets = [net.synsets[sense["synset"]] for sense in senses]
        derived = (
            key
            for sense, synset in zip(senses, synsets, strict=True)
            if synset["file"].removeprefix("noun.") in _EVENTFUL
            for key in sense.get("derivation", ())
        )
        parts = (
            (aliases.get(word, set()) | lemmas(derived, "2")) - {word},
            short(sense["synset"] for sense in senses),
            short(id_ for synset in synsets for id_ in synset.get("hypernym", ())),
            lemmas(key for sense in senses for key in sense.get("antonym", ())),
        )
        if any(parts):
            found[word] = "|".join(" ".join(sorted(part)) for part in parts)
    return found
