"""Words to the things a model can point at: pieces, tokens, segments and lines."""
