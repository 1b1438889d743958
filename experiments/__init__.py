"""Entry points, configs, tables and reports."""
