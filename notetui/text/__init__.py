"""One analyzer, shared by indexing, queries and highlights; and passages."""
