"""Search, identify, verify and train on people's own pages. The rules and the Python interface share all of it."""
