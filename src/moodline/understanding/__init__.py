"""Layer 1: topics, emotions and arcs."""
