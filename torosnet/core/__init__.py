"""The rules, the record and the referee. Nothing here does I/O or reads a clock."""
