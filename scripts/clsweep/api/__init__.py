"""What `import clsweep` gives. NumPy, pandas and Matplotlib are imported only when they are used."""
