"""The systems that the relation model is compared with, behind one interface."""
