"""Finding the edits that were made in a result file, by hand or in the page, as corrections."""
