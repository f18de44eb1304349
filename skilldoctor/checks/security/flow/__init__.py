"""Following values through Python, JavaScript, TypeScript and shell, without running them."""
