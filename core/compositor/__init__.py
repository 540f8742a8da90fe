"""The Generative Compositor, a file a part."""
