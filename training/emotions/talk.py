"""Real conversations: AMI and ICSI meetings, committees, and PriMock57 consultations."""

from pathlib import Path

from moodline.dialogue import Dialogue
from moodline.evaluation.corpora import load_ami, load_qmsum
from training.topics.sources import consultations


def load_talk(data: Path, split: str = "train") -> dict[str, Dialogue]:
    """Conversations by id."""
    meetings = [*load_ami(data / "ami.zip", split), *load_qmsum(data / "qmsum.zip", split)]
    return {meeting.id: meeting.dialogue for meeting in meetings} | {
        str(visit.source.name): visit for visit in consultations(data / "primock57.zip", split)
    }
