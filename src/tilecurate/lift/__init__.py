"""The arithmetic of lift: intervals, the floor, suite figures and judges. Pure."""
