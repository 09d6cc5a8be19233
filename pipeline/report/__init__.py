"""A run's output as one self-contained HTML page."""
