"""The systems of Shang et al.'s appendix B that are not trained on an energy."""
