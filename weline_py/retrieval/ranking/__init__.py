"""Which files a task must change, and which places in them."""
