from agent.parser import read

A, B = "2GG279541U471931P", "8MC585209K746392H"
WRITES = {"create_refund", "create_order", "pay_order"}


def only(*messages):
    (command,) = read(messages).commands
    return command


def clean_writes(reading):
    """The commands that could move money with nobody's confirmation."""
    return [c for c in reading.commands if c.tool in WRITES and not c.question and not c.doubts]
