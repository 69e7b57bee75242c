"""What every layer needs: errors, limits, the precision scope and progress."""
