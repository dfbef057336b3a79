"""Shang et al.'s utterance encoder, and the LD and HAN encoders that they compare it with."""
