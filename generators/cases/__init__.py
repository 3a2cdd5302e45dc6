"""Building a case, and running it on the machine."""
