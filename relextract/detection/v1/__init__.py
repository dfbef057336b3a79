"""The detector of release 1.0.0, frozen. It is kept for programs that name it, and as a baseline."""
