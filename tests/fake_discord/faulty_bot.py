"""The floor bot plus deliberate mistakes, to show that the rig notices them."""

import asyncio
import io
import os

import discord
from discord import app_commands, ui
from discord.ext import commands
from floor_bot import FloorBot, MacroForm


def buttons(*ids):
    view = ui.View()
    for custom_id in ids:
        view.add_item(ui.Button(label="x", custom_id=custom_id))
    return view


class Faults(commands.Cog):
    runs = 0

    @app_commands.command(description="Break a rule")
    async def fault(self, interaction, kind: str):
        send = interaction.response.send_message
        match kind:
            case "content":
                await send("x" * 2001)
            case "empty":
                await send("")
            case "field":
                await send(embed=discord.Embed().add_field(name="a", value="x" * 1025))
            case "embeds":
                await send(embeds=[discord.Embed(description="x" * 3001)] * 2)
            case "custom_id":
                await send("x", view=buttons("x" * 101))
            case "duplicate_id":
                await send("x", view=buttons("a", "a"))
            case "file":
                await send(file=discord.File(io.BytesIO(bytes(10 * 2**20 + 1)), "big.bin"))
            case "modal":
                await interaction.response.send_modal(MacroForm(title="x" * 46))
            case "silent":
                pass
            case "twice":
                await asyncio.gather(send("one"), send("two"))
            case "leak":
                await interaction.response.defer()
                await interaction.followup.send("secret", ephemeral=True)
            case "edge":
                await send("x" * 2000)
            case "post":
                await send("posting")
                await interaction.channel.send("posted")
            case "age":
                await send(str((discord.utils.utcnow() - interaction.created_at).total_seconds()))
            case "count":
                self.runs += 1
                await send(str(self.runs))

    @fault.autocomplete("kind")
    async def kinds(self, interaction, typed: str):
        names = ["x" * 101] if typed == "long" else map(str, range(26))
        return [app_commands.Choice(name=n, value="v") for n in names]


if __name__ == "__main__":
    FloorBot(Faults()).run(os.environ["DISCORD_TOKEN"])
