"""A language model behind an OpenAI-compatible endpoint. `client` and `model` import `openai`."""
