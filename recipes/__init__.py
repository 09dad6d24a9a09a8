"""How the shipped weights were trained. These scripts need torch; asrun itself does not."""
