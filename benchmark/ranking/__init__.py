"""The experiments that chose the ranking's constants. benchmark/ranking/README.md has their results."""
