"""Days, times, lengths and repeats, as people say them."""
