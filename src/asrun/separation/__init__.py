"""Which music played, and its removal from under speech."""
