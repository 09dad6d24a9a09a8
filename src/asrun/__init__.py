"""asrun: a broadcast transcriber."""
