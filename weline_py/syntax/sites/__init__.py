"""What the name at a byte offset is: its kind, its receiver, and the local binding that it stands for.

A reader answers in `terms`, as far as one file can tell. Following a term into other files is the graph's job.
"""
