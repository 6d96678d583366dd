"""The parts of a finite case. Whatever is not enforced is drawn freely, zeros and ties included."""
