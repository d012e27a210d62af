"""Find out why an eval scenario shows no lift, and get the fix as a git branch."""

__version__ = "0.1.0"
