"""The benchmark on real air: 97 minutes of English radio and TV, cut from public repositories.

`sources.toml` pins and credits each repository. `recordings.json` says what is taken from it, and holds the
newscasts' speakers, names and story starts, which are model-labelled from asrun's own transcripts.

Most of the sound and the reference text may not be redistributed, so none of it is kept here.
"""
