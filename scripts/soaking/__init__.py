"""The surroundings that soak.py gives a real `inmynotes serve`."""
