"""`Result.resolved_text` and `Result.to_spacy`."""

import pytest
from marked import RESULT, marked

from crosscoref import CrosscorefError, Document, Mention, Result

LABELS = {
    "e1": "Acme Robotics",
    "e2": "Bolt Inc.",
    "e4": "Ann Jones",
    "e5": "Analysts",
    "e6": "it",
    "e7": "US",
}
NAMED = "[Acme Robotics|e1], [Bolt Inc.|e2], [Ann Jones|e4], [analysts|e5], [US|e7]."


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("[She|e4] sold [it|e1] to [them|e5].", "Ann Jones sold Acme Robotics to the analysts."),
        ("[Its|e1] plant, [her|e4] car", "Acme Robotics' plant, Ann Jones's car"),
        ("[Their|e5] view is [hers|e4].", "The analysts' view is Ann Jones's."),
        ("Ask [her|e4]. Tell [her|e4] that", "Ask Ann Jones. Tell Ann Jones that"),
        ("I [gave|v1 arg2=e4] [her|e4] flowers", "I gave Ann Jones flowers"),
        ("I [took|v1] [her|e4] in-tray", "I took Ann Jones's in-tray"),
        ("[They|e5]’re in, [she|e4]'s out", "The analysts are in, Ann Jones's out"),
        ("[Acme|e1]'s bid for [Bolt|e2].", "Acme Robotics' bid for Bolt Inc."),
        ("Ms. [Jones|e4]' aide at [AR|e1]", "Ms. Ann Jones's aide at Acme Robotics"),
        ("[It|e7] voted", "US voted"),
        ("😀 [It|e2] left", "😀 Bolt Inc. left"),
        ('"[It|e1] won," [she|e4] said of "[it|e2]"', '"It won," Ann Jones said of "it"'),
        ("'[It|e1]'s [her|e4] turn,' [she|e4] said", "'It's her turn,' Ann Jones said"),
        (
            "“[It|e1] won.\n\n“[It|e1] will.” [It|e1] did",
            "“It won.\n\n“It will.” Acme Robotics did",
        ),
        ('A 5" nail hit [her|e4]', 'A 5" nail hit Ann Jones'),
        ("The boys' firm paid [her|e4] in '99", "The boys' firm paid Ann Jones in '99"),
        ("[It|e1 link_score=0.55] and [Jones|e4 link_score=0.51]", "It and Jones"),
        ("[It|e6] rained on [the firm|e1], [which|e1] hurt [itself|e1]", None),
        ("[Acme|e1] Robotics ([AR|e1]) and [Ann Jones|e4]", None),
        ("[She|e4]'d gone", None),
    ],
)
def test_pronouns_and_short_names_become_labels(source, expected):
    document = marked("d", source, labels=LABELS)
    result = Result([marked("names", NAMED, labels=LABELS), document])
    assert result.resolved_text("d") == (expected or document.text)


def test_an_unknown_document_is_named():
    with pytest.raises(CrosscorefError, match="no document has the id 'z'"):
        RESULT.resolved_text("z")


def test_spacy_docs_have_a_span_group_for_each_cluster():
    odd = Document("odd", "\ud83d Acmeland", None, [Mention(2, 6, "entity", "e1")])
    *docs, last = Result([*RESULT.documents, odd]).to_spacy()
    assert [(d.user_data["id"], d.text) for d in docs] == [(d.id, d.text) for d in RESULT.documents]
    for cluster in RESULT.events + RESULT.entities:
        spans = [span for doc in docs for span in doc.spans.get(cluster.id, ())]
        assert [(s.start_char, s.text, s.label_) for s in spans] == [
            (m.start, m.text, cluster.kind) for m in cluster.mentions
        ]
    assert last.spans["e1"][0].text == "Acmeland"


ANN = "[Ann Jones|e4 link_score=0.9]"


@pytest.mark.parametrize(
    ("source", "replaced"),
    [
        (f"{ANN} left. [She|e4 link_score=0.9] was tired.", True),
        (f"{ANN} left. Then [Jones|e4 link_score=0.9] came back.", True),
        (f"{ANN} left. [She|e4 link_score=0.65] was tired.", False),
        (f"{ANN} met [Ida Marsh|e8 type=person]. [She|e4 link_score=0.9] was tired.", False),
        (f"{ANN} left. Mrs [Jones|e4 link_score=0.9] stayed.", False),
        (f"{ANN} left. Mr. [Jones|e4 link_score=0.9] stayed.", False),
        (f"{ANN} opened [Jones|e4 link_score=0.9] Hall.", False),
        (f"{ANN} met [Tom Jones|e8]. Then [Jones|e4 link_score=0.9] left.", False),
        ("[Ida Jones|e4 link_score=0.9] left. [She|e4 link_score=0.9] was tired.", False),
        ("[Acme Robotics|e1] closed. [It|e1 link_score=0.9] is raining.", False),
        ("[Acme Robotics|e1] closed. [It|e1 link_score=0.9] now seems that all is lost.", False),
        ("[Acme Robotics|e1] closed. [It|e1 link_score=0.9] sold its plant.", True),
        ("[Acme Robotics|e1] is in [Acme|e1 link_score=0.9].", False),
    ],
)
def test_a_models_link_is_followed_only_where_the_text_bears_it_out(source, replaced):
    document = marked("d", source, labels=LABELS)
    assert (Result([document]).resolved_text("d") != document.text) == replaced
