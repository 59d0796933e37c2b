"""Everything between an upload and a mark. See docs/architecture.md."""
