"""What every layer needs: errors, limits, the precision scope, progress, workers, and two shapes of computation."""
