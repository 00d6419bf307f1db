"""The experiments that chose the ranking's constants. docs/ranking.md has their results."""
