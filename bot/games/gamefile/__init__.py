"""The one game that plays any game file: those in seeds/files/, and a GM's own."""
