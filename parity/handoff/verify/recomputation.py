"""Running a bundle's audit again, on both sides, and holding the stored results against it."""

from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from parity import pipeline, rereading
from parity.claims import ReadClaim, judge_claims, read_claims
from parity.compare.tolerances import tolerances
from parity.handoff import expected
from parity.handoff.manifest import Contents
from parity.handoff.verify import changes, statements
from parity.handoff.verify.findings import Files, Findings, reading
from parity.handoff.verify.sources import unpacked
from parity.load.options import check_against_classes, check_against_size
from parity.model.errors import InputError
from parity.model.progress import Progress
from parity.model.results import Results
from parity.model.sample import Sample
from parity.model.settings import Settings
from parity.model.shape import Shape
from parity.reference.session import Session
from parity.rereading import Rereading
from parity.store import migration, results_file


@dataclass(frozen=True)
class Recomputation:
    files: Files
    contents: Contents
    stored: Results
    scratch: Path
    found: Findings

    def run(
        self,
        sample: Sample,
        original: Path | None,
        settings: Settings,
        session: Session,
        progress: Progress,
    ) -> None:
        """No doubt is raised: the preparer settled them, or their release knew none."""
        stored, found = self.stored, self.found
        if Shape.of(sample) != Shape(stored.classes, stored.rows_analysed, stored.layout):
            found.numbers.append(
                f"The data ({sample.size:,} rows) differ in size, classes or subgroups from those "
                f"of the report ({stored.rows_analysed:,} rows)."
            )
        sample = replace(sample, source=stored.source)
        claims, earlier = self._claims(sample, settings), self._earlier()
        wanted = [check.key for check in stored.checks]
        if found.excused:
            wanted += (
                key for check in stored.checks for key in migration.counterparts(check, stored)
            )
            settings, earlier = replace(settings, require=()), None
        with reading("results.json", self.files):
            check_against_classes(settings, sample.classes)
            check_against_size(settings, sample.size)
            plan = pipeline.Plan(sample, settings, earlier, claims, wanted)
            reported = rereading.as_reported(sample, stored)
            to_read = original.absolute() if original and reported.checks else None
            again = rereading.begin(to_read, sample, settings, session)
            python, r = pipeline.both_sides(plan, session, progress)
            reread = self._reread(reported, again())
            now = pipeline.conclude(plan, python, r, "parity verify", stored.assumed, reread)
            now = self._with_both_tolerances(now)
            found.recomputed = len(stored.checks)
            found.versions += changes.changed_versions(stored, now)
            found.numbers += changes.changed_numbers(stored, now, found)
            if "criteria" not in found.excused:
                found.numbers += changes.changed_criteria(stored, now)
            self._note_state_of_r(now)
            if not found.numbers:
                statements.compare_statements(stored, now, found)
        if self.contents.has_data:
            with reading("expected_curves.csv", self.files) as content:
                curves = expected.read_curves(content, stored)
            found.numbers += changes.changed_curves(curves, stored, now, python, found)
        if claims:
            # A claim was judged against the number as it then was.
            kept = {check.key: check for check in stored.checks if found.excused}
            checks = tuple(({check.key: check for check in now.checks} | kept).values())
            judged = judge_claims(claims, sample, settings, checks) if kept else now.claims
            exactly = not (found.excused or stored.tally.unchecked or now.tally.unchecked)
            statements.compare_claims(stored.claims, judged, found, exactly=exactly)

    def _claims(self, sample: Sample, settings: Settings) -> list[ReadClaim]:
        if name := self.contents.claims:
            settings = replace(settings, claims=str(unpacked(self.files, name, self.scratch)))
            with reading(name, self.files):
                try:
                    return list(read_claims(None, sample, settings))
                except InputError:
                    if "claims" not in self.found.excused:
                        raise
        if self.stored.claims:
            self.found.by_hash.append("the claims, for want of a file that can be read again")
        return []

    def _earlier(self) -> Results | None:
        if not self.contents.previous:
            return None
        self.found.by_hash.append(self.contents.previous)
        with reading(self.contents.previous, self.files) as content:
            return results_file.decode(content, "it")

    def _reread(self, reported: Rereading, again: Rereading) -> Rereading:
        if again.checks:
            return again
        if reported.checks:
            self.found.by_hash.append("what R found in the original file")
        return reported

    def _with_both_tolerances(self, now: Results) -> Results:
        """The report's R may have summed less precisely than this one."""
        then = tolerances(now.rows_analysed, now.settings, self.stored.provenance)
        if "tolerances" not in self.found.excused and self.stored.tolerances != then:
            self.found.files.append("results.json has other tolerances than parity has.")
        looser = {
            kind: each if each.relative >= then[kind].relative else then[kind]
            for kind, each in now.tolerances.items()
        }
        return msgspec.structs.replace(now, tolerances=looser)

    def _note_state_of_r(self, now: Results) -> None:
        then, found = self.stored.tally, self.found
        reported = {check.key for check in self.stored.checks}
        # A check that was added since may need a package that this R lacks, which is no gap.
        if count := sum(c.status == "unchecked" and c.key in reported for c in now.checks):
            why = "".join(f" {failure.text}" for failure in now.r_failures[:1])
            found.gaps.append(f"R did not check {count:,} of them here.{why}")
        elif then.unchecked:
            found.notes.append(
                "R has now checked the numbers that it did not check for the report."
            )
        elif then.mismatch and not (now.tally.mismatch or found.numbers):
            found.notes.append("R now agrees where the report says that it differs. Audit again.")
