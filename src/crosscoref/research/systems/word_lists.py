"""Word lists that only the detector and the rules read."""

# Titles that are no mention of their own.
HONORIFICS = frozenset("dr miss mr mrs ms prof sir".split())

# Make "it" empty: "it rained", "it seems that".
WEATHER = frozenset("drizzle hail pour rain sleet snow thunder".split())
RAISING = frozenset("appear be become remain seem take turn".split())

# Lie within the time that they follow: "Monday night".
PERIODS = frozenset(
    "a.m. afternoon am autumn beginning dawn end evening fall half hour middle midnight morning "
    "night noon p.m. pm quarter spring start summer time".split()
)

# Keep a time from dating an event: "every March", "since Monday".
ELSEWHEN = frozenset(
    "a after ago any before each every financial fiscal following previous same since that "
    "until".split()
)

# Mean another day on every day.
DEICTIC = frozenset("today tomorrow tonight yesterday".split())

# Make an event negated.
NOTHING = frozenset("neither no nobody none nothing".split())
DENIES = frozenset(
    "avoid decline deny fail failure forget inability neglect refusal refuse unable yet".split()
)
PREVENTS = frozenset("ban bar block keep prevent prohibit refrain stop".split())

# Make an event possible.
CONDITIONS = frozenset("if lest unless whether".split())
FORESEES = frozenset(
    "consider demand expect fear hope intend plan predict promise propose recommend risk seek "
    "threaten urge want".split()
)
FORESEEN = frozenset(
    "expected future impending likely pending planned possible potential proposed upcoming".split()
)

# Take an infinitive that looks back: "the first to arrive".
FACTUAL = frozenset("appear cause first last lead only prove seem use".split())

# Make a number rough.
ROUGH = frozenset(
    "about almost approximately around estimated least more nearly over roughly some than "
    "up".split()
)

# The words between two names of one bearer: "formerly known as".
RENAMING = frozenset(
    "aka also better business called dba doing formerly known named nee now originally "
    "previously renamed trading".split()
)

# Take an infinitive that lies ahead: "is due to open".
AHEAD = frozenset("due expect going plan schedule set slate".split())

# Multiply the number before them.
SCALES = {
    "hundred": 1e2,
    "thousand": 1e3,
    "million": 1e6,
    "m": 1e6,
    "mn": 1e6,
    "mln": 1e6,
    "billion": 1e9,
    "bn": 1e9,
    "bln": 1e9,
    "trillion": 1e12,
    "tn": 1e12,
}
