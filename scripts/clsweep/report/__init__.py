"""One self-contained page with plots."""
