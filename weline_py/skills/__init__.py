"""Find, write, scan and install skills. They reach a repository only through `editing`.

Hooks import `library`, so nothing is imported here.
"""
