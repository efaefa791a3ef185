"""What the course needs in a browser, where Python has no processes and no pip."""
