"""Importing a part of the app when it is first needed, without stalling the screen."""

import asyncio
import importlib
from types import ModuleType


async def load(module: str) -> ModuleType:
    """`module` is named from this package down."""
    return await asyncio.to_thread(importlib.import_module, f".{module}", __package__)
