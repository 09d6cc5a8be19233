"""Stage 4: describe each candidate as a row of named numbers. A classifier picks its own set."""
