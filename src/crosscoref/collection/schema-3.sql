-- From format 2 to 3. `history` now holds edits of developments too, as edits.py describes.

-- JSON: the `furniture` and `opinion` that we found, apart from the user's own `fields`.
ALTER TABLE documents ADD COLUMN marks TEXT NOT NULL DEFAULT '{}';

CREATE TABLE sentence_vectors (  -- the chronology's, so that no sentence is encoded twice
    story INTEGER NOT NULL REFERENCES stories ON DELETE CASCADE,
    key INTEGER NOT NULL,  -- a hash of the sentence
    vector BLOB NOT NULL,
    PRIMARY KEY (story, key)
);

-- All models now share one ranker.
DELETE FROM settings WHERE name = 'ranker';
