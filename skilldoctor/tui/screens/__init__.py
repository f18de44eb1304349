"""The main screen, the library, and the dialogs."""
