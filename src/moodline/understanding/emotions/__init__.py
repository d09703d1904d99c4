"""Emotions from text, voice and face."""
