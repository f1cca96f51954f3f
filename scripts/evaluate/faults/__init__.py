"""The parts of the fault script."""
