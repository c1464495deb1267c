"""A page that offers to cure what its doctor finds."""

from collections.abc import Collection

from nnstudio.data.dataset import Dataset
from nnstudio.gui.page import Page
from nnstudio.gui.widgets import button, tip
from nnstudio.runs.doctor import Finding


class RemedyPage(Page):
    def __init__(self, data: Dataset | None = None, skip: Collection[str] = ()) -> None:
        super().__init__(data, skip)
        self.findings: list[Finding] = []  # of a run that has ended
        self.remedy = button("", "", lambda: self.treat(self.findings[0]))
        self.messages.add_button(self.remedy)

    def offer_remedy(self, findings: list[Finding]) -> None:
        """That of the first finding, beside the message. A lesson leaves it to the student."""
        self.findings = findings
        if findings:
            self.remedy.setText(findings[0].advice)
            self.remedy.setToolTip(tip(self.explain(findings[0])))
        self.remedy.setVisible(bool(findings and findings[0].remedy and not self.guided))

    def explain(self, finding: Finding) -> str:
        declared = self.settings.declarations()
        changes = (f"{declared[name].label}: {value}" for name, value in finding.remedy.items())
        return "\n".join(["Train again with", *changes])

    def treat(self, finding: Finding) -> None:
        """Train again with the remedy, keeping the old curves in view."""
        self.timeline.pin()
        self.choose(finding.remedy)
        self.restart()
        self.worker.play(True)
