"""Cases for the faults that tools/mutate planted and the other vectors missed."""
