"""Error rates of words and speakers against a reference."""
