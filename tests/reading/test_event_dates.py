"""The dates that `resolve` gives events. No date is better than a wrong one."""

import re

import pytest

SATURDAY = "2026-03-07"
# The day of publication, a text with an event in brackets, and the dates that it may get.
CASES = [
    # A day that has become a name, or is remembered without its year.
    (SATURDAY, "The September 11 [attacks] destroyed the towers.", {None}),
    ("2026-09-14", "The September 11 [attacks] destroyed the towers.", {None}),
    ("2026-08-25", "The towers [fell] on September 11.", {None}),
    (SATURDAY, "He was pardoned for the Jan. 6 [riot].", {None}),
    (SATURDAY, "Gunmen [attacked] the town on October 7.", {None}),
    ("2026-07-20", "She survived the [bombings] of 7 July.", {None}),
    (SATURDAY, "Troops [fired] on Bloody Sunday.", {None}),
    (SATURDAY, "The dam burst on May 4, 1998. Ten people [died] on May 4.", {None, "1998-05-04"}),
    (SATURDAY, "The Sept. 11, 2001 [attacks] destroyed the towers.", {"2001-09-11"}),
    (SATURDAY, "The ferry [sank] on February 20.", {"2026-02-20"}),
    (SATURDAY, "The ferry [sank] on December 20.", {"2025-12-20"}),
    (SATURDAY, "The ferry [sank] on January 20. The wreck of January 2019 is still there.", {None}),
    # An article that was updated after its date.
    (SATURDAY, "Updated March 9, 2026\n\nThe mayor [died] on Monday.", {None, "2026-03-09"}),
    (SATURDAY, "The mayor [died] on Sunday.", {None, "2026-03-08"}),
    (SATURDAY, "The mayor was killed in a [strike] on Sunday.", {None, "2026-03-08"}),
    (SATURDAY, "The mayor [died] on March 8.", {None, "2026-03-08"}),
    (SATURDAY, "The mayor [died] last Sunday.", {"2026-03-01"}),
    (SATURDAY, "The mayor [died] on Monday.", {"2026-03-02"}),
    # A day from which another is counted.
    (SATURDAY, "The plant [exploded] ten years ago today.", {None, "2016-03-07"}),
    (SATURDAY, "He [died] 20 years ago this month.", {None, "2006-03"}),
    (SATURDAY, "The bill [passed] two weeks ago Monday.", {None, "2026-02-16"}),
    (SATURDAY, "The strike [began] Friday of last week.", {None, "2026-02-27"}),
    (SATURDAY, "He was [arrested] on Monday that week.", {None}),
    (SATURDAY, "The dam [burst] ten years ago on March 3, 2016.", {"2016-03-03"}),
    # A range stands for its first day.
    ("2026-06-10", "The summit was [held] on June 3-5.", {"2026-06-03"}),
    (SATURDAY, "The strike [began] on 3–5 June 2019.", {"2019-06-03"}),
    (SATURDAY, "The leaders [met] on June 30-July 2, 2019.", {"2019-06-30"}),
    (SATURDAY, "The leaders [met] on 3 to 5 February.", {"2026-02-03"}),
    (SATURDAY, "The leaders [met] on Dec. 30-Jan. 2, 2019.", {None, "2018-12-30"}),
    # An aside or a comparison keeps its date to itself.
    (SATURDAY, "The mill, which opened in 1962, [closed] on Monday.", {"2026-03-02"}),
    (SATURDAY, "The bridge (opened in 1962) [collapsed].", {None}),
    (SATURDAY, "The firm [closed] its plant, as in 1998.", {None}),
    (SATURDAY, "Unlike in 2019, the race was [cancelled].", {None}),
    (SATURDAY, "Profit [rose] to 5 million from 3 million in 2024.", {None}),
    (SATURDAY, "He was [arrested] in Dayton, Ohio, on Monday.", {"2026-03-02"}),
    # Beyond the calendar.
    (SATURDAY, "The sun will [explode] in 12026.", {None}),
    (SATURDAY, "The vault will [open] on March 3, 12026.", {None}),
]


@pytest.fixture(scope="module")
def dates(shipped):
    def document(number, published, marked):
        event = {"start": marked.index("["), "end": marked.index("]") - 1, "kind": "event"}
        text = re.sub(r"[][]", "", marked)
        return {"text": text, "date": published, "group": str(number), "mentions": [event]}

    result = shipped.resolve([document(n, *case[:2]) for n, case in enumerate(CASES)])
    found = (document.mentions[0].extra.get("date") for document in result.documents)
    return dict(zip((case[:2] for case in CASES), found, strict=True))


@pytest.mark.parametrize(("published", "text", "right"), CASES)
def test_an_event_gets_its_own_date_or_none(dates, published, text, right):
    assert dates[published, text] in right
