-- From format 1 to 2. A new collection is made by the same steps, so there is one schema.

-- Its file's path, or a hash of its text if it came without an id.
ALTER TABLE documents ADD COLUMN origin TEXT;
CREATE INDEX documents_by_origin ON documents (origin);

-- A copy that has become an original, and still has borrowed mentions.
ALTER TABLE documents ADD COLUMN unread INTEGER NOT NULL DEFAULT 0;
CREATE INDEX documents_unread ON documents (number) WHERE unread;

-- The story that it was put in, which may since have become part of another.
ALTER TABLE documents ADD COLUMN strand INTEGER;
CREATE INDEX documents_by_strand ON documents (strand, borrowed);
UPDATE documents SET strand = story;

CREATE TABLE heirs (  -- what each merged cluster or story became
    what TEXT NOT NULL,  -- 'clusters' or 'stories'
    gone INTEGER NOT NULL,
    kept INTEGER NOT NULL,
    id TEXT,  -- of a story that is gone
    PRIMARY KEY (what, gone)
) WITHOUT ROWID;

CREATE TABLE cues (  -- hashes of a merged event's wordings and participants
    key INTEGER NOT NULL,
    cluster INTEGER NOT NULL REFERENCES clusters ON DELETE CASCADE,
    PRIMARY KEY (key, cluster)
) WITHOUT ROWID;
CREATE INDEX cues_by_cluster ON cues (cluster);

CREATE TABLE history (  -- of corrections. It holds nothing that a document says
    number INTEGER PRIMARY KEY,
    made TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now')),
    action TEXT NOT NULL,
    what TEXT NOT NULL,  -- as in `heirs`
    subject INTEGER NOT NULL,  -- the cluster or story that came of it
    label TEXT,  -- of a rename, for as long as its subject lasts
    record TEXT NOT NULL  -- JSON: numbers and hashes, to list it and to undo it
);

-- What other stories would recall an event by; and its further roles, with their spans, as JSON.
ALTER TABLE spans ADD COLUMN occasion TEXT NOT NULL DEFAULT '';
ALTER TABLE spans ADD COLUMN more TEXT NOT NULL DEFAULT '[]';

-- The user's list of names. Elsewhere, `known` is one of its ids, or '' if a name is unsettled.
CREATE TABLE known (id TEXT PRIMARY KEY, name TEXT, aliases TEXT, type TEXT) WITHOUT ROWID;
ALTER TABLE spans ADD COLUMN known TEXT;
ALTER TABLE parts ADD COLUMN known TEXT;
CREATE INDEX parts_by_entry ON parts (known, cluster) WHERE known NOTNULL;
CREATE INDEX entries_by_cluster ON parts (cluster, known) WHERE known NOTNULL;
ALTER TABLE clusters ADD COLUMN known_id TEXT;

CREATE TABLE quotes (  -- each document's sentence for a development
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    development TEXT NOT NULL,  -- its id. The setting 'developments' counts those given out
    start INTEGER NOT NULL,
    end INTEGER NOT NULL,
    about TEXT,  -- JSON, with the quotation alone: dates, events and score
    shown INTEGER NOT NULL,  -- 0 while others outweigh it
    PRIMARY KEY (document, development)
) WITHOUT ROWID;
CREATE INDEX quotes_by_development ON quotes (development);
