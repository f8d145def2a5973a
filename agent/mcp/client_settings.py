"""What to paste into an MCP client. The pages import this, so it must not import the SDK."""

import json

HTTP_PATH = "/mcp"
SUGGESTED_PORT = 8002


def client_settings(*, url: str, token: str) -> dict[str, str]:
    """JSON for each transport. The HTTP one is for `tillguard mcp --http 8002`, run on the client's machine."""
    servers = {
        "stdio": {
            "command": "tillguard",
            "args": ["mcp"],
            "env": {"TILLGUARD_URL": url.rstrip("/"), "TILLGUARD_TOKEN": token},
        },
        "http": {
            "type": "http",
            "url": f"http://127.0.0.1:{SUGGESTED_PORT}{HTTP_PATH}",
            "headers": {"Authorization": f"Bearer {token}"},
        },
    }
    return {name: json.dumps({"mcpServers": {"tillguard": server}}, indent=2) for name, server in servers.items()}
