"""What a cluster makes of its mentions."""

from dataclasses import replace

import pytest
from marked import RESULT, marked

from crosscoref import Result
from crosscoref.documents.sentences import sentence_range
from crosscoref.documents.tabulate import TABLES
from crosscoref.documents.votes import agreed_date


def event_of(*notes):
    names = "[A|e1] [B|e2] [C|e3] [D|e4] "
    [event] = Result([marked("d", names + " ".join(f"[met|v1 {n}]" for n in notes))]).events
    return event


def test_an_entity_has_a_type_and_names_and_an_event_a_date_and_status():
    [acme], [deal], [stay] = map(RESULT.find, ("e1", "v1", "v2"))
    assert (acme.type, acme.names, acme.date) == ("organization", ["Acme", "Acme Corp"], None)
    assert (deal.date, deal.status, stay.status) == ("2019-04-02", "stated", "negated")
    assert (deal.documents, deal.sources) == (["a", "a-copy", "b"], ["a", "b"])
    assert (deal.reported, deal.sentence) == ("2019-04-03", "Acme bought Bolt in Leeds.")
    assert tuple(deal.mentions[0]) == ("a", 5, 11, "bought", 0.9)


@pytest.mark.parametrize(
    ("dates", "agreed"),
    [
        ("", None),
        ("2019 2019-04 2019-04-02", "2019-04-02"),
        ("2019-04-02 2019-04-03 2019", "2019-04"),
        ("2019-04-02 2019-05", "2019"),
        ("2019-04-02 2020-04-02", None),
    ],
)
def test_the_date_is_as_exact_as_the_mentions_agree(dates, agreed):
    assert agreed_date(dates.split()) == agreed


@pytest.mark.parametrize(
    ("notes", "participants", "place"),
    [
        (["arg0=e1 location=e3", "arg0=e2 location=e4"], [], None),
        (["arg0=e1 location=e3", "arg0=e2", "arg0=e2", ""], ["e2"], "e3"),
        (["arg0=e1", "arg0=e1", "arg0=e2", "arg0=e3", "arg0=e4"], [], None),
        (["arg0=e2 arg1=e1", "arg0=e2 arg1=e3"], ["e2"], None),
        (["arg0=e1 arg1=e2", "arg0=e2 arg1=e1"], ["e1", "e2"], None),
        (["arg0=e9 arg1=v1"], [], None),
        (["arg1=e2", "arg1=e2", "arg0=e1 arg1=e2 status=possible"], ["e2"], None),
        (["", "", "arg0=e1 status=possible"], ["e1"], None),
        (["arg0=e2,e1 arg2=e4 amount=e3"], ["e2", "e1", "e4"], None),
        (["arg0=e1,e2 location=e3,e4", "arg0=e2,e1,e1", "arg0=e3,e2"], ["e1", "e2"], "e3"),
    ],
)
def test_a_role_needs_a_majority(notes, participants, place):
    event = event_of(*notes)
    assert [entity.id for entity in event.participants] == participants
    assert (event.place and event.place.id) == place


@pytest.mark.parametrize(
    ("notes", "date", "quoted"),
    [
        (["arg0=e1", "date=2019", "date=2019-04-02"], "2019-04-02", 2),
        (["", "date=2019-04-02 status=possible", "arg0=e1"], "2019-04-02", 1),
        (["date=1984 link_score=0.51", "link_score=0.9", "link_score=0.9"], None, 1),
        (["date=1984 link_score=0.51", "date=2019 link_score=0.9"], "2019", 1),
        (["link_score=0.55", "date=2019 link_score=0.55"], "2019", 1),
    ],
)
def test_a_weak_link_sets_no_date_and_the_quotation_states_it(notes, date, quoted):
    event = event_of(*notes)
    assert (event.date, event.example) == (date, event.mentions[quoted])


def test_an_undated_event_is_quoted_from_its_first_report():
    later = marked("later", "[Acme|e1] [bought|v1 arg0=e1].", document_date="2019-05-01")
    first = marked("first", "A [deal|v1].", document_date="2019-04-01")
    [event] = Result([later, first]).events
    assert (event.reported, event.sentence) == ("2019-04-01", "A deal.")


def test_a_copy_breaks_no_tie():
    first, second = (marked(id_, f"[X|{id_}] [won|v1 arg0={id_}]") for id_ in ("e1", "e2"))
    copy = replace(first, id="copy", extra={"duplicate_of": "e1"})
    assert Result([first, copy, second]).events[0].participants == []
    assert len(Result([first, replace(copy, extra={}), second]).events[0].participants) == 1


@pytest.mark.parametrize("value", [None, True, 7, float("nan"), "soon", ["a"], {"arg0": [1]}])
def test_a_users_own_values_are_not_taken_for_ours(value, tmp_path):
    own = dict.fromkeys(
        ("type", "date", "status", "link_score", "roles", "name", "more_roles", "known_id"), value
    )
    about = dict.fromkeys(("story_title", "duplicate_of", "document_date", "developments"), value)
    result = Result(
        [
            replace(d, extra=about, mentions=[replace(m, extra=own) for m in d.mentions])
            for d in RESULT.documents
        ]
    )
    for c in result.events + result.entities:
        assert (c.type, c.date, c.status, c.reported, c.roles) == (None, None, None, None, [])
        assert c.sources == c.documents
    for table in TABLES:
        result.save(tmp_path / "out.parquet", table)
    result.save_html(tmp_path / "out.html")


@pytest.mark.parametrize(
    ("before", "sentence", "after"),
    [
        ("It rained. ", "Mr. J. Doe of Acme Inc. HERE the U.S. Navy 3.5 tons.", " He left."),
        ("A headline\n\n", "He said, “It is\nHERE!”", " “No,” she said."),
        ("", "A headline HERE", "\nThe first line."),
        ("", "HERE", ""),
    ],
)
def test_the_sentence_around_a_mention(before, sentence, after):
    text = before + sentence + after
    start, end = sentence_range(text, text.index("HERE"), text.index("HERE") + 4)
    assert text[start:end].strip() == sentence


def test_an_endless_sentence_is_cut_between_words():
    text = "seventeen " * 500
    start, end = sentence_range(text, 2500, 2509)
    assert set(text[start:end].split()) == {"seventeen"} and end - start < 1000


def test_a_denial_wins_a_tie_and_a_plan_does_not():
    assert event_of("status=stated", "status=negated").status == "negated"
    assert event_of("status=stated", "status=possible").status == "stated"


def test_a_denied_event_is_stated_only_if_most_mentions_state_it():
    rumour = "status=stated", "status=stated", "status=negated", "status=possible"
    assert event_of(*rumour).status == "negated"
    assert event_of(*rumour, "status=possible").status == "possible"
    assert event_of(*rumour, "status=stated").status == "stated"
