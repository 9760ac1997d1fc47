"""The paper's claims, tested by training its method and two learned rivals on one data set."""
