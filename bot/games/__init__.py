"""A folder for each game, with a subclass of bot.kit.Game in it. bot.installed finds them."""
