"""Stage 6: choose the keywords, without redundant ones, and write them into the records."""
