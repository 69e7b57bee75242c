"""A game's report, a file to a game: facts, a table and a histogram, as one screen of text or as JSON."""
