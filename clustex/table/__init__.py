"""From assigned tokens to a table: column names, types and export."""
