"""What a run depends on: the code and data that it can reach, libraries, and the files it reads."""
