"""The config's types and ranges. Its defaults are in config/*.yaml. Nothing here imports a scientific package."""
