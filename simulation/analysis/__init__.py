"""Statistics over simulated players."""
