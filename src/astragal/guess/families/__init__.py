"""The families of closed forms that `identify` searches. `search.py` has their table."""
