"""The LaTeX subset of `reference.content`: read once, then written as plain text or as Typst."""
