"""Running a recogniser that `asrun train` made. Nothing here needs torch."""
