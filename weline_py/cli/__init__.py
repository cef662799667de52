"""The terminal commands. They parse, call and print; they hold no rule."""
