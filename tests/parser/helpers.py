from agent.parser import read
from agent.parser.tools import tools

A, B = "2GG279541U471931P", "8MC585209K746392H"
IDS = {
    "D": "PP-D-1234",
    "V": "INV2-8FSD-3HT6-BRHR-UHYV",
    "R": "PROD-XXCD1234QWER65782",
    "P": "P-5ML4271244454362WXNWU5NQ",
    "S": "I-BW452GLLEP1G",
    "Y": "Q8B9WFS7ZZJ4Q",
    "c": "courier@example.com",
    "d": "designer@example.com",
}
WRITES = {tool.name for tool in tools() if tool.writes}


def only(*messages):
    (command,) = read(messages).commands
    return command


def clean_writes(reading):
    """The commands that could move money with nobody's confirmation."""
    return [c for c in reading.commands if c.tool in WRITES and not c.question and not c.doubts]
