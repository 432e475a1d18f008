"""Adds the research commands to the command line, importing them only when they are asked for."""

from typing import Any

from typer.core import TyperGroup
from typer.main import get_group


class WithResearchCommands(TyperGroup):
    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in self.commands:
            self._add_research_commands()
        return super().get_command(ctx, cmd_name)

    def list_commands(self, ctx: Any) -> list[str]:
        self._add_research_commands()
        return super().list_commands(ctx)

    def _add_research_commands(self) -> None:
        from crosscoref.research.commands import app

        self.commands.update(get_group(app).commands)
