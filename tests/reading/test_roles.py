"""PropBank's reader, and the learned role labeller."""

import json
from dataclasses import replace

import numpy as np
import pytest
import torch

from crosscoref.documents.types import ENTITY, EVENT, ROLES, Mention
from crosscoref.download import blob_hash
from crosscoref.errors import CrosscorefError
from crosscoref.reading.roles.completing import complete_roles
from crosscoref.reading.roles.learned import RoleModel
from crosscoref.reading.roles.rules import label_roles
from crosscoref.reading.syntax.parser import parse_text
from crosscoref.reading.syntax.spans import place
from crosscoref.research.corpora.propbank import fetch_propbank, read_propbank
from crosscoref.research.features.article import Article
from crosscoref.research.features.transformer import TransformerEncoder
from crosscoref.research.features.windows import encode_documents
from crosscoref.research.systems.detector.candidates import with_entities
from crosscoref.research.systems.rules.facts.reading import with_names
from crosscoref.research.training.epochs import Run
from crosscoref.research.training.roles import train_on_propbank

# Word, head, relation, sense, role.
ACTIVE = (
    "Ann 3 nsubj _ ARG0|Lee 1 flat _ _|sold 0 root sell.01 V|the 5 det _ _|{} 3 obj _ ARG1|"
    "in 7 case _ _|Leeds 3 obl _ ARGM-LOC|on 9 case _ _|Monday 3 obl _ ARGM-TMP|. 3 punct _ _"
)
PASSIVE = (
    "The 2 det _ _|{} 4 nsubj _ ARG1|was 4 aux _ _|sold 0 root sell.01 V|by 6 case _ _|"
    "farmers 4 obl _ ARG0|. 4 punct _ _"
)
NO_ROLE = "It 2 expl _ _|rained 0 root rain.01 V|. 2 punct _ _"


def conllu(*sentences):
    blocks = []
    for sentence in sentences:
        rows = [row.split() for row in sentence.split("|")]
        lines = ["# text = " + " ".join(row[0] for row in rows).replace(" .", ".")]
        for number, (word, head, relation, *labels) in enumerate(rows, 1):
            lines.append("\t".join([str(number), word, *"____", head, relation, *"__", *labels]))
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks) + "\n"


@pytest.fixture(scope="module")
def trained(encoder, tmp_path_factory):
    """A model's folder, and a function that encodes text for it."""
    folder, reader = tmp_path_factory.mktemp("roles"), TransformerEncoder(encoder, [0.0, 1.0])
    (folder / "propbank").mkdir()
    for split, things in (("train", "farm house boat car mill shop"), ("dev", "horse barn")):
        sentences = [form.format(thing) for thing in things.split() for form in (ACTIVE, PASSIVE)]
        (folder / f"propbank/en_ewt-up-{split}.conllu").write_text(conllu(*sentences, NO_ROLE))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CROSSCOREF_MIRROR", str(folder))
        train_on_propbank(folder, reader, 30, Run(0), epochs=60, hidden=32)

    def read(text):
        parsed = parse_text(text)
        return Article("a", parsed, encodings=tuple(encode_documents(reader, [parsed], 30)))

    return folder, read


def test_propbank_is_read_as_text_with_whole_names_as_heads(tmp_path):
    path = tmp_path / "a.conllu"
    path.write_text(conllu(NO_ROLE, ACTIVE.format("farm")))
    (read,) = read_propbank(path)
    rained, sold = read.propositions
    assert read.text == "It rained.\n\nAnn Lee sold the farm in Leeds on Monday.\n\n"
    assert (read.text[slice(*sold.predicate)], rained.arguments) == ("sold", [])
    found = {role: read.text[a:b] for role, (a, b) in sold.arguments}
    assert found == {"arg0": "Ann Lee", "arg1": "farm", "location": "Leeds", "time": "Monday"}
    assert read_propbank(path, limit=1)[0].text.startswith("Ann Lee")
    path.write_text("<html>")
    with pytest.raises(CrosscorefError, match=r"a\.conllu: not PropBank"):
        read_propbank(path)


def test_propbank_is_downloaded_once_and_checked(server, tmp_path, monkeypatch):
    monkeypatch.delenv("CROSSCOREF_MIRROR", raising=False)
    monkeypatch.setenv("CROSSCOREF_CACHE", str(tmp_path / "cache"))
    (tmp_path / "origin").write_bytes(content := conllu(NO_ROLE).encode())
    server.files["en_ewt-up-dev.conllu"] = content
    for _ in range(2):
        path = fetch_propbank("dev", server.url, {"dev": blob_hash(tmp_path / "origin")})
    assert (path.read_bytes(), server.requests) == (content, 1)


def test_the_scores_of_a_learnable_corpus(trained):
    scores = json.loads((trained[0] / "scores.json").read_text())
    assert scores["all_arguments"]["learned"]["f1"] > 80
    # The rules find all twelve arguments, and take the "it" of "it rained" for a thirteenth.
    rules = scores["noun_phrases"]["rules_without_position"]
    assert (rules["precision"], rules["recall"], rules["f1"]) == (92.3, 100, 96)


def test_roles_do_not_depend_on_the_other_predicates(trained):
    model = RoleModel.load(trained[0])
    article = trained[1]("Ann Lee sold the cart in Leeds on Monday. The cart was sold by farmers.")
    verbs = np.flatnonzero(np.array(article.parsed.word) == "sold").tolist()
    read = article.parsed, article.token_vectors()
    together = model.arguments(*read, verbs)
    assert together == [model.arguments(*read, [verb])[0] for verb in verbs]
    assert {r: article.parsed.word[t] for r, t in together[1].items()} == {
        "arg0": "farmers",
        "arg1": "cart",
    }
    assert model.arguments(*read, []) == []
    stop = trained[1](".")
    assert len(model.arguments(stop.parsed, stop.token_vectors(), [0])) == 1


@pytest.mark.parametrize(
    ("types", "threshold", "expected"),
    [
        (("person", "", "location", "time"), 0.5, (1, 2, 3, 4)),
        (("person", "", "person", ""), 0.5, (1, 2, -1, -1)),
        (("person", "", "time", "time"), 0.5, (1, 2, -1, 4)),
        (("person", "", "location", "time"), 1.0, (-1, -1, -1, -1)),
    ],
)
def test_a_role_stays_empty_if_unsure_or_of_the_wrong_type(trained, types, threshold, expected):
    text, model = "Ann Lee sold the farm in Leeds on Monday.", RoleModel.load(trained[0])
    article, model.threshold = trained[1](text), threshold

    def span(words, kind, type_=""):
        mention = Mention(text.index(words), text.index(words) + len(words), kind)
        return replace(place(article.parsed, mention), type=type_)

    phrases = zip(("Ann Lee", "the farm", "Leeds", "Monday"), types, strict=True)
    spans = [span("sold", EVENT), *(span(words, ENTITY, type_) for words, type_ in phrases)]
    labeller = model.labeller(article.parsed, article.token_vectors(), spans)
    assert label_roles(article.parsed, spans, (labeller,))[0].roles == expected


def test_a_name_whose_words_are_offered_two_roles_takes_the_likelier(monkeypatch):
    parsed = parse_text("Corvane Dredging sold it.")
    spans = [place(parsed, Mention(17, 21, EVENT)), place(parsed, Mention(0, 16, ENTITY))]
    logits = torch.full((1, 1 + len(parsed), len(ROLES)), -9.0)
    logits[0, 0] = 0
    logits[0, 1, ROLES.index("location")], logits[0, 2, ROLES.index("arg0")] = 1, 3
    monkeypatch.setattr(RoleModel, "forward", lambda *_: logits)
    labeller = RoleModel(1, 1, 2, n_roles=4).labeller(parsed, None, spans)
    assert labeller(parsed, spans[0], {1: spans[1]}) == {"arg0": 1}


def completed(text, event, **fillers):
    """The roles of an event, by the words of their fillers, from those that a labeller gave."""
    parsed, start = parse_text(text), text.index(event)
    mentions = with_entities(parsed, [Mention(start, start + len(event), EVENT)])
    spans = with_names(parsed, [place(parsed, mention) for mention in mentions])
    words = [text[span.start : span.end] for span in spans]
    given = {role: words.index(filler) for role, filler in fillers.items()}
    spans = complete_roles(parsed, label_roles(parsed, spans, (lambda *_: dict(given),)))
    return [(role, words[n]) for role, n in spans[words.index(event)].fillers]


def test_a_role_holds_conjuncts_and_a_price_is_an_amount():
    found = completed(
        "Ann Lee and Tom Reed offered $45 to Boeing.", "offered", arg0="Ann Lee", arg2="Boeing"
    )
    assert found == [
        ("arg0", "Ann Lee"),
        ("arg2", "Boeing"),
        ("amount", "$45"),
        ("arg0", "Tom Reed"),
    ]
    assert completed("She sold it for $45.", "sold", arg2="$45") == [("amount", "$45")]


def test_a_noun_in_an_events_own_name_is_no_participant():
    assert completed("The cash offer failed.", "offer", arg1="cash") == []
    assert completed("The Boeing offer failed.", "offer", arg0="Boeing") == [("arg0", "Boeing")]
