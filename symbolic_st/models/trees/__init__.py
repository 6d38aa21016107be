"""Games from tree ensembles. Importing this package needs none of the libraries whose models it reads."""
