"""Presets: each TOML file here is a name that --config accepts."""
