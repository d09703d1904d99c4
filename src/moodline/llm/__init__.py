"""LLMs: one small protocol, an embedded engine, servers, and a cache of replies."""
