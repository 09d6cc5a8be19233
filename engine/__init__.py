"""The six stages on plain arrays. Nothing here imports Beam."""
