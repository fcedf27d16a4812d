"""From a source to a tree of tokens, and from tokens to features."""
