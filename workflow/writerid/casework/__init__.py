"""What the commands share: their flags, their output folder, their result and their words."""
