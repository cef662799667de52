"""A task, or names of code, in; a bundle out."""
