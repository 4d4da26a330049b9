"""The smallest bot that touches each Discord feature a dice bot needs. Run it only through the rig."""

import io
import os
import random

import discord
from discord import app_commands, ui
from discord.ext import commands

NAMES = ["attack", "arcana", "fireball"]


class Again(ui.DynamicItem[ui.Button], template=r"again:(?P<sides>\d+)"):
    def __init__(self, sides: int):
        super().__init__(ui.Button(label="Roll again", emoji="🎲", custom_id=f"again:{sides}"))
        self.sides = sides

    @classmethod
    async def from_custom_id(cls, interaction, item, match):
        return cls(int(match["sides"]))

    async def callback(self, interaction):
        await send_roll(interaction, self.sides)


async def send_roll(interaction, sides):
    view = ui.View(timeout=None).add_item(Again(sides))
    await interaction.response.send_message(f"d{sides}: **{random.randint(1, sides)}**", view=view)


class MacroForm(ui.Modal, title="New macro"):
    name = ui.Label(text="Name", component=ui.TextInput(custom_id="name", max_length=20))
    scope = ui.Label(
        text="Scope",
        component=ui.Select(custom_id="scope", options=[discord.SelectOption(label=x) for x in ("me", "server")]),
    )

    async def on_submit(self, interaction):
        text = f"saved {self.name.component.value} for {self.scope.component.values[0]}"
        await interaction.response.send_message(text, ephemeral=True)


class Floor(commands.Cog):
    macro = app_commands.Group(name="macro", description="Macros")

    @app_commands.command(description="Answer at once")
    async def ping(self, interaction):
        await interaction.response.send_message("pong")

    @app_commands.command(description="Roll a die")
    async def roll(self, interaction, sides: app_commands.Range[int, 2, 1000] = 20):
        await send_roll(interaction, sides)

    @macro.command(description="Use a macro")
    async def use(self, interaction, name: str):
        await interaction.response.send_message(f"using {name}", ephemeral=True)

    @use.autocomplete("name")
    async def names(self, interaction, typed: str):
        return [app_commands.Choice(name=n, value=n) for n in NAMES if n.startswith(typed)]

    @macro.command(description="Open a form")
    async def new(self, interaction):
        await interaction.response.send_modal(MacroForm())

    @app_commands.command(description="Send a file back in capitals")
    async def shout(self, interaction, file: discord.Attachment):
        await interaction.response.defer(ephemeral=True)
        data = (await file.read()).upper()
        await interaction.edit_original_response(attachments=[discord.File(io.BytesIO(data), "out.txt")])
        await interaction.followup.send("done")

    @app_commands.command(description="Say where this ran")
    @app_commands.allowed_installs(guilds=True, users=True)
    @app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)
    async def where(self, interaction, who: discord.User | None = None):
        facts = [type(interaction.channel).__name__, f"user_install={interaction.is_user_integration()}"]
        facts += [f"roles={[r.name for r in getattr(interaction.user, 'roles', []) if r]}", f"who={who}"]
        await interaction.response.send_message(" ".join(facts))

    @app_commands.command(description="For server managers")
    @app_commands.guild_only()
    @app_commands.default_permissions(manage_guild=True)
    async def config(self, interaction):
        await interaction.response.send_message(f"manager={interaction.permissions.manage_guild}")

    @app_commands.command(description="A Components V2 card")
    async def card(self, interaction):
        box = ui.Container(ui.TextDisplay("## 17\n`1d20+3`"), ui.ActionRow(Again(20)), accent_colour=0x44AA66)
        await interaction.response.send_message(view=ui.LayoutView(timeout=None).add_item(box))


class FloorBot(commands.Bot):
    def __init__(self, *cogs: commands.Cog):
        intents = discord.Intents(guilds=True)
        super().__init__(commands.when_mentioned, intents=intents, allowed_mentions=discord.AllowedMentions.none())
        self.extra_cogs = cogs

    async def setup_hook(self):
        self.add_dynamic_items(Again)
        for cog in (Floor(), *self.extra_cogs):
            await self.add_cog(cog)
        await self.tree.sync()


if __name__ == "__main__":
    FloorBot().run(os.environ["DISCORD_TOKEN"])
