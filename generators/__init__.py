"""Programs that write the regular families of vectors. See docs/suite.md."""
