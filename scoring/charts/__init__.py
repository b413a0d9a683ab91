"""Charts as SVG. The same markup sits in a page and stands alone as a download."""
