"""A name that strayed into a cluster must not draw in the cluster that truly bears it."""

from collections import Counter

import pytest

from crosscoref.documents.types import ORGANIZATION
from crosscoref.lexicon.lists import Lexicon
from crosscoref.linking.aliases import by_alias
from crosscoref.linking.naming import Profile


@pytest.mark.parametrize(
    ("type_", "names", "same_story", "joined"),
    [
        (ORGANIZATION, {"Lumera Holdings": 3, "Eastgate Power": 2}, False, True),
        (ORGANIZATION, {"Lumera Holdings": 3, "Eastgate Power": 2}, True, False),
        (ORGANIZATION, {"Lumera Holdings": 30, "Eastgate Power": 1}, False, False),
        ("person", {"Ida Marsh": 3, "Paul Denholm": 2}, False, False),
    ],
)
def test_only_a_usual_other_name_of_a_firm_joins_stories(type_, names, same_story, joined):
    _, other = names
    profiles = [Profile(Counter(own), Counter([type_])) for own in (names, [other])]
    first, second = by_alias(profiles, [0, 0 if same_story else 1], Lexicon.load())
    assert (first == second) == joined
