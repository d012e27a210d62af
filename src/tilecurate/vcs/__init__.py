"""The only package that talks to git. It writes objects and branches, never HEAD, the index or a file."""
