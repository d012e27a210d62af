"""One module a job: each joins readers, the pure core and git or a runner."""
