"""What only one page draws: a module or folder for each, named as the page is."""
