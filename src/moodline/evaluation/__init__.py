"""Scores for summaries, topics and emotions, and the corpora and experiments that use them."""
