"""Models on a server: Ollama, llama-server, vLLM, LM Studio, OpenAI, and others like them."""
