"""The service under test on fake devices: a simulated day, and its figures in real time."""
