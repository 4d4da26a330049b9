from bot.features.homebrew.table_reading import Part, from_part, lines_of


def read_table(name, text, *, spreadsheet=False):
    return from_part(name, Part("", lines_of(text, spreadsheet)), "")
