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

ALTER TABLE spans ADD COLUMN occasion TEXT NOT NULL DEFAULT '';  -- by which other stories recall it
