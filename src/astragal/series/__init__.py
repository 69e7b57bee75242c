"""Exact, lazy power series in q."""

from astragal.series.series import Series, q

__all__ = ["Series", "q"]
