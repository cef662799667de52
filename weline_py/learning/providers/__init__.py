"""Ask a model for a strictly shaped answer. Nothing that it says is taken on trust."""
