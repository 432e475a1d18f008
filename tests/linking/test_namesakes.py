"""Names that only resemble each other, through `resolve`. A wrong id is worse than none."""

import pytest

from crosscoref import Result

KNOWN = [
    {"id": "ford", "name": "Ford"},
    {"id": "merck", "name": "Merck & Co.", "aliases": "Merck"},
    {"id": "voss", "name": "Carl Voss", "type": "person"},
    {"id": "varga", "name": "Varga, Helen"},
    {"id": "tarn", "name": "Tarn", "type": "company"},
]
# A story's texts, and the known ids that their mentions get.
STORIES = [
    (["Harrison Ford won an award. Ford thanked his family."], set()),
    (["Harrison Ford won an award in Venice.", "Ford thanked his family in Venice."], set()),
    (["The Ford Foundation gave $5 million. Ford said that it would give more."], set()),
    (["Ford Motor Co. recalled 500 trucks. Ford said that it would repair them."], {"ford"}),
    (["Ford recalled 500 trucks."], {"ford"}),
    (["Merck KGaA raised its forecast. Merck said that it had sold more."], set()),
    (["Merck KGaA raised its forecast.", "Merck said that it had raised its forecast."], set()),
    (["Merck & Co., Inc. cut its prices. Merck said that it had sold less."], {"merck"}),
    (["Carl Voss Jr. opened a shop. Voss said that he was glad."], set()),
    (["Carl Voss, Jr. opened a shop."], set()),
    (["Carl Voss retired on Monday."], {"voss"}),
    (["Helen Varga resigned on Monday."], {"varga"}),
    (["Helen Vargas resigned on Monday."], set()),
    (["Tom Varga resigned on Monday. Varga said that he was tired."], set()),
    (["Tarn Airlines cancelled ten flights. Tarn said that it was sorry."], {"tarn"}),
]


@pytest.fixture(scope="module")
def result(fast):
    documents = [
        {"text": text, "group": str(number)}
        for number, (texts, _) in enumerate(STORIES)
        for text in texts
    ]
    return fast.resolve(documents, known=KNOWN)


@pytest.mark.parametrize("number", range(len(STORIES)))
def test_a_listed_id_goes_only_to_its_bearer(result, number):
    mentions = [m for d in result.documents if d.group == str(number) for m in d.mentions]
    assert {m.extra.get("known_id") for m in mentions} - {None} == STORIES[number][1]


def test_an_entity_is_found_by_its_known_id(fast):
    result = fast.resolve(["Helen Varga resigned."], known=[{"id": "Q-7", "name": "Helen Varga"}])
    assert result.find("Q-7") == [result.entity("Q-7")] == [result.entity("Helen Varga")]


def test_a_name_alone_joins_nothing_at_the_strictest_threshold(fast):
    documents = [
        {"text": "John Marsh, a plumber, mended a pipe in Leeds.", "group": "a"},
        {"text": "Senator John Marsh voted against the bill.", "group": "b"},
    ]
    result = fast.resolve(documents, threshold=1)
    assert [len(c.documents) for c in result.find("John Marsh")] == [1, 1]


def test_an_output_that_is_resolved_again_keeps_nothing_of_its_old_clusters(fast, tmp_path):
    text = "Helen Varga and Tom Marsh bought a mill. She said that he would run it."
    fast.resolve([{"id": "a", "text": text}], known=KNOWN).save(path := tmp_path / "first.jsonl")
    [first] = Result.load(path).documents
    assert all(any(name in m.extra for m in first.mentions) for name in ("more_roles", "known_id"))
    spans = [{"start": m.start, "end": m.end, "kind": m.kind} for m in first.mentions]
    before = "Ida Holt and Ann Lee sold a ship to Norway. They left."  # it takes the first ids
    again, fresh = (
        fast.resolve([before, document], threshold=0.99, groups="one").documents[1].mentions
        for document in (first, {"id": "a", "text": text, "mentions": spans})
    )
    for name in ("roles", "more_roles", "known_id", "link_score"):
        assert [m.extra.get(name) for m in again] == [m.extra.get(name) for m in fresh]
