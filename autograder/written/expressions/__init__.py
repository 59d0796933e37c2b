"""Mathematics as people type it, read by a small grammar and evaluated exactly. No text is ever run."""
