"""The pages of the ethics sheet and of withdrawal."""
