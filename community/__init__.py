"""Abstractive community detection (Shang et al. 2020)."""
