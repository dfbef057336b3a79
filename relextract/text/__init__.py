"""Words, stems and the check of language."""
