"""Tokens, vocabularies, parses and word vectors."""
