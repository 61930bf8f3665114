"""Gordon and Subramanian's models of the Navigation task."""
