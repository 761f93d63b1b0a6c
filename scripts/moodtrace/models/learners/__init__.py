"""The models. Each declares its grid, and may share work between the grid's candidates."""
