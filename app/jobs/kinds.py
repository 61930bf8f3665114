"""The kinds of job, by name alone, so that the web process need not load what runs them."""

# A model plays beside a game, whose ID is the job's subject.
COMPANION = "companion"
