"""What a paper says, and a verdict on each claim."""
