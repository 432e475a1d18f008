import random

import numpy as np
import pytest
import torch
import transformers

from crosscoref.documents.types import Mention
from crosscoref.errors import CrosscorefError
from crosscoref.reading.syntax.parser import parse_text
from crosscoref.reading.syntax.spans import place
from crosscoref.research.features.article import Article
from crosscoref.research.systems.similarity.model import EVERY
from crosscoref.research.systems.story_reader import network as story_reader
from crosscoref.research.systems.story_reader.network import StoryReader, pack

from helpers import small


def article(text, *entities):
    parsed = parse_text(text)
    mentions = (Mention(text.index(e), text.index(e) + len(e), "entity") for e in entities)
    return Article(text, parsed, [place(parsed, mention) for mention in mentions])


@pytest.fixture
def reader(encoder, monkeypatch):
    monkeypatch.setenv("CROSSCOREF_PRECISION", "float32")
    return StoryReader(encoder, [0.5, 1.0], 2)


@pytest.mark.parametrize("seed", range(20))
def test_packing_keeps_the_order_and_the_room(seed):
    rng = random.Random(seed)
    sizes = np.array([rng.randint(1, 130) for _ in range(rng.randint(1, 30))])
    runs = pack(sizes, 100)
    assert [number for run in runs for number in run] == [*range(len(sizes))]
    assert all(sizes[run].sum() <= 100 or len(run) == 1 for run in runs)


def test_before_training_it_gives_what_the_whole_encoder_does(reader, encoder):
    story = [article("Ann Lee sold the farm.", "Ann Lee"), article("She left the city.", "city")]
    found = reader.members[0].mentions(reader.lower(story, [1, 0]))["entity"].chunk(2, 1)[1]
    tokenizer = transformers.AutoTokenizer.from_pretrained(encoder)
    batch = tokenizer("She left the city.", "Ann Lee sold the farm.", return_tensors="pt")
    states = transformers.AutoModel.from_pretrained(encoder)(batch["input_ids"])[0][0]
    ann = states[batch.char_to_token(0, 0, 1) : batch.char_to_token(0, 6, 1) + 1]
    city = states[batch.char_to_token(0, 13, 0) : batch.char_to_token(0, 16, 0) + 1]
    assert torch.allclose(found, torch.stack([ann.mean(0), city.mean(0)]), atol=0.01)


def test_a_document_may_be_longer_than_a_window(encoder):
    words = StoryReader(encoder, [0, 0], 1)  # with no layer, so that a vector is mostly its word
    story = [article(f"{'so ' * 300}the farm and the city.", "farm", "city"), article("Rain.")]
    story.append(article("A city had a farm.", "city", "farm"))
    lower = words.lower(story, [2, 1, 0])
    vectors = torch.nn.functional.normalize(words.members[0].mentions(lower)["entity"])
    assert len(lower.windows) > 4
    assert (vectors @ vectors.T).fill_diagonal_(0).argmax(1).tolist() == [3, 2, 1, 0]


def test_logits_are_symmetric_and_the_same_in_slices(reader, monkeypatch):
    story = [article("Ann sold a farm. She left.", "Ann", "farm", "She"), article("Bo won.", "Bo")]
    whole = reader.read(story, EVERY, 2)["entity"]
    monkeypatch.setattr(story_reader, "_ROWS", 3)
    assert whole == pytest.approx(whole.T, abs=1e-4)
    assert reader.read(story, EVERY, 2)["entity"] == pytest.approx(whole, abs=1e-4)
    together = reader.lower(story, [1, 0]).together["entity"]
    assert together[0].tolist() == [[1, 1], [1, 1], [1, 0], [0, 0]]


def test_no_member_learns_from_its_own_fold(pipeline, encoder, monkeypatch):
    seen, lower, forward = [], StoryReader.lower, story_reader.Member.forward

    def note_story(self, story, order):
        seen.append({a.id for a in story})
        return lower(self, story, order)

    def note_member(self, read):
        used.setdefault((id(self), self.training), set()).update(seen[-1])
        return forward(self, read)

    used = {}
    pipeline.run(small("best", encoder), "reduce")
    monkeypatch.setattr(StoryReader, "lower", note_story)
    monkeypatch.setattr(story_reader.Member, "forward", note_member)
    pipeline.stage("train")
    members = {member for member, _ in used}
    assert len(members) == 2
    assert all(used[member, True].isdisjoint(used[member, False]) for member in members)


def test_another_architecture_is_refused(encoder, tmp_path):
    transformers.AutoTokenizer.from_pretrained(encoder).save_pretrained(tmp_path)
    config = transformers.DistilBertConfig(dim=16, n_layers=2, n_heads=2, hidden_dim=16)
    transformers.DistilBertModel(config).save_pretrained(tmp_path)
    with pytest.raises(CrosscorefError, match="not a BERT or RoBERTa"):
        StoryReader(str(tmp_path), [0.5, 1.0], 1)
