"""Media files, pipes and arrays, decoded onto one clock."""
