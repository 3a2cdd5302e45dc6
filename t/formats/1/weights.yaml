format: 1
preset: memory
weights:
  trap: 10
  frame: 0
