"""Where a study's participants come from."""

from typing import Annotated, Literal, Self

from pydantic import StringConstraints, model_validator

from app.study.sections import Section

Parameter = Annotated[str, StringConstraints(pattern=r"^[A-Za-z]\w{0,40}$")]
ProlificId = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{24}$")]


class Recruiter(Section):
    kind: Literal["anyone", "personal", "prolific", "mturk", "connect", "sona", "link"] = "anyone"
    # link: the parameter that names the person, and one that only they know, if there is one.
    id_parameter: Parameter | None = None
    secret_parameter: Parameter | None = None
    # prolific: how a link is shown to be real, and the Prolific studies that may send people.
    verify: Literal["api", "signature", "none"] | None = None
    study_ids: list[ProlificId] = []

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        if (self.kind == "link") != bool(self.id_parameter):
            raise ValueError("expected id_parameter with kind link, and only then")
        if self.secret_parameter and self.kind != "link":
            raise ValueError("expected secret_parameter only with kind link")
        if self.kind != "prolific" and (self.verify or self.study_ids):
            raise ValueError("expected verify and study_ids only with kind prolific")
        if self.verify == "signature" and not self.study_ids:
            raise ValueError("expected study_ids, since Prolific signs other labs' links too")
        return self

    @property
    def verification(self) -> str:
        return (self.verify or "api") if self.kind == "prolific" else "none"
