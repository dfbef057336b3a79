"""The phrase selector, which is the system `best`."""
