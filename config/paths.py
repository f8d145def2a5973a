import os
from pathlib import Path

import platformdirs


def data_dir() -> Path:
    chosen = os.environ.get("TILLGUARD_DATA_DIR")
    return Path(chosen).expanduser().resolve() if chosen else platformdirs.user_data_path("tillguard")
