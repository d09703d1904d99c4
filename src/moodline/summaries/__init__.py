"""Layers 2 and 3: what each topic and person said, and one account of the whole."""
