"""Reading what people bring: image files, folders and label sheets."""
