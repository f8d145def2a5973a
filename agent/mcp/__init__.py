"""The MCP server: a thin client of the HTTP API, which needs no Django."""
