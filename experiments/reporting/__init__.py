"""From finished cells to tables, pages and results.json."""
