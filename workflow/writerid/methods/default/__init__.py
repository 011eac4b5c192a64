"""The `default` method, which describes the hand rather than the pen and the scanner. docs/beyond.md explains it."""
