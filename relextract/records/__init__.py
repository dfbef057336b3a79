"""Decision documents, summaries and decisions: what the stages hand to each other."""
