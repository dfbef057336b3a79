"""Has the user's own language model write the minutes, and checks them. docs/llm.md tells how."""

from relextract.llm.server import LanguageModel

__all__ = ["LanguageModel"]
