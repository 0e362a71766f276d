"""Running, comparing and updating cases, from scenarios and from spreadsheets, and reporting on them."""
