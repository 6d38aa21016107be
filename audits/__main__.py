"""Run every audit, and print docs/findings.md."""

import sys

from audits import explainers, games
from audits.page import page
from audits.subject import Subject
from symbolic_st.oracle.judgement import Audit


def audited(subject: Subject) -> tuple[Subject, Audit]:
    print(f"{subject.library}: {subject.title}", file=sys.stderr)
    return subject, subject.run()


if __name__ == "__main__":
    sys.stdout.write(page([audited(subject) for subject in [*games.SUBJECTS, *explainers.SUBJECTS]]))
