"""The closed vocabularies: objects, attributes and scenes."""
