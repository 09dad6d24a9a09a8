"""The stages in order: survey, listen, assemble."""
