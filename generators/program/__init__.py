"""Whole programs, by what pipelined cores get wrong."""
