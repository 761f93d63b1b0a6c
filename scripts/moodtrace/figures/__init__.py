"""One function a figure: tables in; a figure, its caption and the table that it draws out."""
