"""Programs that write the regular families of vectors. See CONTRIBUTING.md."""
