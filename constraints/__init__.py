"""Posterior regularization for the categorical sites of a Pyro guide."""
