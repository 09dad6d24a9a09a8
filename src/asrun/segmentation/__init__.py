"""Where there is speech and where there is music."""
