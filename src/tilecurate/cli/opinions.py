"""The second-opinion options that `triage` and `review` share."""

from tilecurate.cli.output import as_json, tell, write
from tilecurate.text.display import count
from tilecurate.workflows.inputs import Inputs
from tilecurate.workflows.items import Item


def consult(
    items: list[Item],
    inputs: Inputs,
    advisor: str | None,
    runner: str | None,
    questions: str | None,
    opinions: str | None,
) -> None:
    if not (advisor or questions or opinions):
        return
    from tilecurate.workflows.consultation import Consultation

    consultation = Consultation(items, inputs)
    if opinions:
        consultation.read_opinions(opinions)
    if advisor:
        consultation.ask(advisor, runner, tell)
    if questions:
        write(as_json(consultation.sheet()), questions)
        tell(
            f"Wrote {count(len(consultation.unanswered), 'question')} to {questions}. Pass the answers with --opinions."
        )
