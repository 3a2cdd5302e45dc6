"""What tools/plant, tools/mutate and tools/branches share. See docs/strength.md."""
