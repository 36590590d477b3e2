"""The neural-immunology/memory network, and its filtered form as a gust observer."""
