"""Expressions and their vocabulary."""
