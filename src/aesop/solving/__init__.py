"""The costs of framing, and the solver that makes a proposed camera exact."""
