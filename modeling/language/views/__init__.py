"""The pages of language models: an administrator's endpoints, and a study's prompts."""
