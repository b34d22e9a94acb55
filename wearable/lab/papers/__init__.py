"""The five papers' methods and experiments. Where a paper is silent, a comment gives our choice."""
