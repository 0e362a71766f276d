"""Reading a board of spaces, with its heroes, hostiles and cases."""
