"""One file with all the records of a store, which any store of this version or a later one can load."""
