"""The R side: finding or installing a runtime, its worker processes, and our R code."""
