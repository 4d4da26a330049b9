"""The program around the rules: commands, storage, Discord and the console."""
