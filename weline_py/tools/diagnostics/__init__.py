"""The tools that the full profile adds: thin views of the code behind the five."""
