"""clsweep table, and the tables of results that the other commands show too."""
