"""The form of any write tool, made from its declaration. Like the chat, it reads what people type and proposes."""

from agent.tool_form.form import ToolForm

__all__ = ["ToolForm"]
