"""Playing through the loopback Discord: controls are found by what a player reads on them."""


def controls(message):
    return [control for row in message.components for control in row["components"]]


def labels(message):
    return [control.get("label") or control["placeholder"] for control in controls(message)]


def control(message, label):
    found = [each for each, shown in zip(controls(message), labels(message), strict=True) if shown.startswith(label)]
    assert found, f"no {label!r} among {labels(message)}"
    return found[0]


async def press(fake, message, label, user=None, **who):
    return await fake.click(message, control(message, label)["custom_id"], user, **who)


async def pick(fake, message, label, choice, user=None, **who):
    menu = control(message, label)
    value = next(option["value"] for option in menu["options"] if option["label"].startswith(choice))
    return await fake.click(message, menu["custom_id"], user, values=[value], **who)


async def make_kira(fake):
    await fake.slash("sheet new", {"name": "Kira", "stats": "courage 40"})


async def spend(fake, **how):
    return await fake.slash("pool spend", {"pool": "courage"}, **how)


async def courage(fake):
    return int((await fake.slash("pool show", {"pool": "courage"})).message.embeds[0]["title"].split()[-1])
