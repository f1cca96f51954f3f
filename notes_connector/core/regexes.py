"""Regular expressions that compile on first use. Compiling all of ours would take a tenth of a short run."""

import re
from typing import Any, cast


class _Uncompiled:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        value = self.__dict__[name] = getattr(re.compile(self.pattern, self._flags), name)
        return value


def regex(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """For a module's constants. Call its methods: the functions of `re` won't take it."""
    return cast(re.Pattern[str], _Uncompiled(pattern, flags))
