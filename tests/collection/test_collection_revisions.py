"""A document is replaced only by its revision, and keeps what it is sent again without."""

import json

import pytest
from collecting import ARTICLES, days, query, run
from collecting import encoded as encoded
from collecting import news as news

from crosscoref import Collection
from crosscoref.collection.revisions import is_revision

FLOOD, DEAL = ARTICLES["flood-1"]["text"], ARTICLES["merger-1"]["text"]
[CUTS], [VOTE], [HOTELS] = days("03-04"), days("03-11"), days("03-19")
BOILERPLATE = (
    "The Harbour Courier is an independent newspaper that has served the coast since 1887. Our "
    "reporters follow a published code of conduct, and we correct mistakes promptly. To complain "
    "about a story, write to the readers' editor at our office in Quay Street. Subscribers get the "
    "morning briefing, the weekend magazine and full access to the archive. The paper is owned by "
    "a charitable trust, which has no say in what we report. Letters for publication must include "
    "a full name, a postal address and a daytime telephone number. We regret that we cannot answer "
    "every message that we receive, though each one is read by a member of the staff."
)
NOTICE = "{} SETS DIVIDEND\n\nIt pays {} cents a share on April 15 to holders of March 20."
MARKET = "Shares closed {} points at {} on {}, after a quiet day in which few traders were at work."
ARREST = "\n\nA signalman was later arrested on suspicion of manslaughter."


def texts(news):
    return dict(query(news, "SELECT id, text FROM documents"))


@pytest.mark.parametrize("frame", ["{}", "{}\n\n" + BOILERPLATE, BOILERPLATE + "\n\n{}"])
def test_shared_boilerplate_makes_no_revision_and_hides_none(frame):
    def revises(new, stored, **more):
        return is_revision(frame.format(new), frame.format(stored), **more)

    for new in (
        "Update: " + FLOOD,
        FLOOD + ARREST,
        FLOOD.replace("400", "450"),
        FLOOD.replace("Eskby", "Eskbye"),
        "Quarland waits\n\n" + FLOOD.partition("\n\n")[2],
        " ".join(FLOOD.split()),
    ):
        assert revises(new, FLOOD), new
    assert revises(FLOOD, FLOOD + ARREST) and revises(FLOOD, "")
    assert revises(FLOOD.replace("400", "450"), FLOOD, another_day=True)
    for new, stored in (
        (DEAL, FLOOD),
        (VOTE["text"], CUTS["text"]),
        ("Bob Hale ran home.", "Ann Lee sang."),
        (NOTICE.format("BOLT CORP", 12), NOTICE.format("ACME CORP", 10)),
    ):
        assert not revises(new, stored) and not revises(stored, new), new
    monday, tuesday = MARKET.format("up 12", 7640, "Monday"), MARKET.format("9", 7631, "Tuesday")
    assert not revises(tuesday.replace("quiet", "slow"), monday, another_day=True)
    result = "Leeds beat Hull 2-1 on Saturday at Elland Road."
    assert not revises(result.replace("Hull", "York"), result, another_day=True)
    assert not revises("A council raises tax.", "A fire guts a mill.", another_day=True)


def test_a_feed_whose_ids_restart_each_day(news, caplog):
    feed = [[{"id": 1, "text": article["text"]}] for article in (CUTS, VOTE, HOTELS)]
    assert [news.add(day).added for day in feed] == [["1"], ["1-2"], ["1-3"]]
    assert "added '1-2' under a new id" in caplog.text
    assert news.result().documents[-1].extra["input_id"] == "1"
    data = news.path.read_bytes()
    assert [news.add(day).unchanged for day in feed] == [["1"], ["1-2"], ["1-3"]]
    assert news.path.read_bytes() == data
    revised = [{"id": 1, "text": VOTE["text"].replace("Nine", "Eight")}]
    assert news.add(revised).replaced == ["1-2"] == news.add(revised).unchanged
    assert texts(news)["1"] == CUTS["text"] and "Eight" in texts(news)["1-2"]


def test_files_of_one_name_with_a_long_footer(news, tmp_path):
    def add(folder, text):
        (tmp_path / folder).mkdir(exist_ok=True)
        (tmp_path / folder / "1.txt").write_text(f"{text}\n\n{BOILERPLATE}")
        return [int(count) for count in run("add", news.path, tmp_path / folder).split()[1:8:2]]

    sent = [("mon", CUTS["text"]), ("tue", HOTELS["text"]), ("tue", VOTE["text"])]
    assert [add(*each) for each in sent] == [[1, 0, 0, 0]] * 3
    assert [add(*each) for each in sent] == [[0, 0, 0, 1]] * 3
    assert add("tue", VOTE["text"] + ARREST) == [0, 1, 0, 0] and len(texts(news)) == 6


@pytest.mark.parametrize("id_", ["flood-1", "next-day"])
def test_a_later_wire_with_an_added_paragraph_is_read(news, id_):
    news.add([{"id": id_, "text": FLOOD + ARREST}])
    assert news.result().find("arrested")[0].documents == [id_]


def test_a_document_sent_again_keeps_the_fields_that_it_lacks(news, encoded):
    fields = {"outlet": "Post", "url": "https://example.com/1", "date": "2024-03-04", "views": 1}
    bare = {"id": "a", "text": "Ann Lee opened a bakery in Eskby on Monday."}
    news.add([bare | fields | {"group": "shops"}])
    encoded.clear()
    assert news.add([bare]).unchanged == news.add([bare | {"outlet": None, "url": ""}]).unchanged
    assert news.add([bare | {"views": 0}]).updated == ["a"] and not encoded
    assert news.add([bare | {"text": bare["text"] + ARREST}]).replaced == ["a"]
    stored = news.result().documents[-1]
    assert (fields | {"views": 0, "document_date": "2024-03-04"}).items() <= stored.extra.items()
    assert stored.group == "shops"
    [id_] = news.add([{"text": "Bob Hale ran.", "date": "2024-03-05"}]).added
    assert news.add(["Bob Hale ran."]).unchanged == [id_]


@pytest.mark.parametrize(
    ("sent", "read"),
    [
        (["28/02/2024", "04/03/2024"], ["2024-02-28", "2024-03-04"]),
        (["02/28/2024", "2024-03-01", "03/04/2024"], ["2024-02-28", "2024-03-01", "2024-03-04"]),
        (["12/03/2024", "13/03/2024"], ["2024-03-12", "2024-03-13"]),
        (["28/02/2024", "02/29/2024", "04/03/2024"], ["2024-02-28", "2024-02-29", None]),
    ],
)
def test_the_order_of_day_and_month_holds_from_one_add_to_the_next(tmp_path, sent, read):
    for number, day in enumerate(sent):
        text = f"Tarn Ferries sold {number + 2} boats today."
        Collection(tmp_path / "news.db", "fast").add([{"text": text, "date": day, "group": day}])
    result = Collection(tmp_path / "news.db").result()
    assert [document.extra.get("document_date") for document in result.documents] == read
    assert {event.date for event in result.find("sold")} == set(read)


def test_a_feed_with_markup_is_the_same_feed_when_it_comes_again(news, tmp_path):
    rows = [{"text": "<p>Ann Lee &amp; Co. <b>closed</b> its bakery.</p>"}]
    (tmp_path / "feed.json").write_text(json.dumps(rows))
    assert run("add", news.path, tmp_path / "feed.json").startswith("Added: 1 ")
    assert run("add", news.path, tmp_path / "feed.json").split()[-1] == "1"
    assert len(news.add(rows).unchanged) == 1
