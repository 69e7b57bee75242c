"""From a spec to what a paper needs."""
