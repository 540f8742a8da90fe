"""The Teach screen: samples, fields and boxes."""
