"""Whether the LLM answers, well and in time, and has calls left."""

from collections.abc import Iterator

from notes_connector.api import Workspace
from pi.doctor.findings import Finding, ok, warning


def check(workspace: Workspace) -> Iterator[Finding]:
    settings = workspace.settings.llm
    if settings.mode == "off":
        return
    from notes_connector.api import calls_today, try_llm

    trial = try_llm(settings, workspace.home)
    yield ok(f"{settings.model} answers, in {trial.seconds:.1f} s.")
    yield from (warning(problem, remedy) for problem, remedy in trial.doubts(settings))
    made = calls_today(workspace)
    usage = f"The LLM has had {made} of today's {settings.daily_calls} calls."
    yield ok(usage) if made < settings.daily_calls else warning(usage, "Raise llm.daily_calls, or wait for tomorrow.")
