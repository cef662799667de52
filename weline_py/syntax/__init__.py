"""Bytes in; symbols, references, sections and syntax errors out. Nothing here touches a file of the project."""
