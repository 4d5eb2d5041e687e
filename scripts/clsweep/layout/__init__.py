"""A table as values, and how it is set as text, Markdown, CSV or LaTeX."""
