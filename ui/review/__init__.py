"""The Review screen: one document, its values and their corrections."""
