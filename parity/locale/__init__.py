"""The report's translations, a folder for each language, keyed by the English text."""
