"""Find what events have to teach, without a model: rules that the user stated, and failures that were fixed."""
