"""Names are found as people type them."""

import pytest

from crosscoref.documents.search import match


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("lodz", "Łódź"),
        ("oystein", "Øystein"),
        ("dordevic", "Đorđević"),
        ("Diyarbakir", "Diyarbakır"),
        ("maersk", "Mærsk"),
        ("coeur", "Cœur"),
        ("thordur", "Þórður"),
        ("hamrun", "Ħamrun"),
        ("mcdonalds", "McDonald's"),
        ("lloyds of london", "Lloyd’s of London"),
        ("mcdonald", "McDonald's"),
        ("Acme's", "Acme"),
    ],
)
def test_a_name_typed_plainly_is_an_exact_match(typed, name):
    assert match(typed, [], [name], []) == match(name, [], [name], []) == 1


def test_a_final_s_is_not_taken_for_a_possessive():
    assert match("williams", [], ["William"], []) is None
