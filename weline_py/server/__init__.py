"""The MCP server. It parses, calls and prints; it holds no rule."""
