"""Commands, tables and reports."""
