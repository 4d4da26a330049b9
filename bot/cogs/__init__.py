"""Slash commands: names, options and help. Each body is one call into bot.play.

A command's docstring is its help: the first paragraph describes it, a paragraph that starts with a slash is
its example, and `Args` describes its options. Every module here is loaded; those in games/ only when asked for.
"""
