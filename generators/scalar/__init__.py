"""The integer scalar forms: AGU, ALU, AMO, BRU and SYS."""
