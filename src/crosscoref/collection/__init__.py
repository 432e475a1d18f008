"""Documents that are resolved batch by batch into one SQLite file, under ids that last."""
