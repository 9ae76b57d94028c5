"""`build`: read the sources, find their commits, extract what is new, and label what has changed."""

import os
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Mapping
from functools import partial
from os import PathLike
from pathlib import Path

from msgspec import Struct, structs

from fixmine.errors import NoUsableInputError, UsageError
from fixmine.pipeline import isolation, linking
from fixmine.pipeline.intake import Intake, chunks, take_in
from fixmine.pipeline.labelling import LABELLER_VERSION, label
from fixmine.pipeline.pool import Pool
from fixmine.pipeline.progress import EXTRACTING, FINDING, RELABELLING, Progress, silent
from fixmine.pipeline.units import EXTRACTOR_VERSION, Batch, Lookup, Repository
from fixmine.records import Skip
from fixmine.report.summary import Summary, summarise
from fixmine.sources.reading import check_source
from fixmine.store import citations, commits, labels
from fixmine.store.database import Database, transaction, writing
from fixmine.store.labels import Link

_COMMITS_PER_BATCH = 50
_RELABELLED_PER_TRANSACTION = 200
_UNCITED = f"uncited by labeller {LABELLER_VERSION}"


class BuildReport(Struct):
    """What this run changed, and what the dataset holds now.

    `labels_moved` counts functions by "old -> new". `useless_sources` says why a source gave nothing at all.
    """

    dataset: str
    advisories_new: int
    advisories_changed: int
    advisories_withdrawn: int
    commits_new: int
    commits_extracted_again: int
    commits_relabelled: int
    labels_moved: dict[str, int]
    useless_sources: list[Skip]
    summary: Summary


def build(
    sources: str | PathLike[str] | Iterable[str | PathLike[str]],
    dataset: str | PathLike[str],
    *,
    jobs: int | None = None,
    offline: bool = False,
    clones: str | PathLike[str] | None = None,
    progress: Progress = silent,
) -> BuildReport:
    """Create or update a dataset from advisories, tables of commits and commit URLs.

    `jobs` defaults to all cores, and `clones` to $FIXMINE_CLONES or the user's cache folder. Raises
    NoUsableInputError if the sources lead to no commit; the reasons are then in the `skipped` view.
    """
    names = [os.fspath(source) for source in ([sources] if isinstance(sources, str | PathLike) else sources)]
    if not names:
        raise UsageError("Name at least one source.")
    if jobs is not None and jobs < 1:
        raise UsageError("The number of jobs must be at least 1.")
    for name in names:
        check_source(name)
    path, folder = Path(dataset).expanduser(), _clones_folder(clones)
    with writing(path) as db, Pool(jobs or _cores()) as pool:
        intake = take_in(db, list(dict.fromkeys(names)), progress)
        run = _Run(db, pool, progress)
        # Before any slow step, so that a withdrawal takes effect even if the run is cut short.
        run.relabel(linking.links(list(citations.all_cited(db))))
        found = run.locate(intake, folder, offline)
        links = linking.links(list(citations.all_cited(db)))
        run.relabel(links)
        run.extract(found, links)
        usable = any(cited.extractor and cited.owner in intake.owners for cited in citations.all_cited(db))
        report = run.report(path, intake)
    if not usable and not (intake.changed or intake.withdrawn):
        raise NoUsableInputError(_why_nothing(report))
    return report


class _Run:
    def __init__(self, db: Database, pool: Pool, progress: Progress) -> None:
        self._db, self._pool, self._progress = db, pool, progress
        self._new = self._again = 0
        self._relabelled: set[str] = set()
        self._moved: Counter[str] = Counter()

    def locate(self, intake: Intake, clones: Path, offline: bool) -> dict[Repository, list[str]]:
        """The commits that are missing from the dataset, incomplete or outdated: by repository, oldest first."""
        everything = list(citations.all_cited(self._db))
        wanted = defaultdict(set)
        for cited in everything:
            if cited.owner in intake.owners and ((cited.extractor or 0) < EXTRACTOR_VERSION or cited.gaps):
                wanted[cited.repo_key].add(cited.revision)
        lookups = [
            Lookup(Repository(repo, key, clones, offline), sorted(wanted[key]))
            for key, repo in linking.spellings(everything).items()
            if key in wanted
        ]
        located = {}
        done, total = 0, sum(map(len, wanted.values()))
        self._progress(FINDING, done, total)
        for lookup, locations in self._pool.each(partial(isolation.locate, self._pool.call), deque(lookups)):
            with transaction(self._db):
                citations.put_locations(self._db, lookup.repository.key, locations)
            located[lookup.repository] = sorted(
                {(at.committed_at or "", at.commit_id) for at in locations if at.commit_id}
            )
            done += len(locations)
            self._progress(FINDING, done, total)
        taken = commits.up_to_date(self._db, EXTRACTOR_VERSION)
        found = {}
        for lookup in lookups:
            found[lookup.repository] = [commit for _, commit in located[lookup.repository] if commit not in taken]
            taken.update(found[lookup.repository])
        return found

    def extract(self, found: Mapping[Repository, list[str]], links: Mapping[str, Link]) -> None:
        db = self._db
        done, total = 0, sum(map(len, found.values()))
        batches = deque(_batches(found, total, self._pool.size))
        known = labels.link_digests(db)
        self._progress(EXTRACTING, done, total)
        for batch, result in self._pool.each(partial(isolation.extract, self._pool.call), batches):
            if result.rest:
                batches.appendleft(structs.replace(batch, commit_ids=result.rest))
            with transaction(db):
                commits.put_texts(db, result.texts)
                for rows in result.commits:
                    is_known = rows.commit_id in known
                    before = labels.stored_labels(db, rows.commit_id) if is_known else {}
                    if rows.commit_id in links and commits.put_commit(db, rows, EXTRACTOR_VERSION):
                        labels.put_link(db, rows.commit_id, links[rows.commit_id])
                        self._label(rows.commit_id, before)
                        self._again += is_known
                        self._new += not is_known
                for commit_id, skip in result.failures.items():
                    citations.mark_failed(db, commit_id, skip)
            done += len(result.commits) + len(result.failures)
            self._progress(EXTRACTING, done, total)

    def relabel(self, links: Mapping[str, Link]) -> None:
        db = self._db
        stale = [
            commit_id
            for commit_id, digest in labels.link_digests(db).items()
            if digest != (links[commit_id].digest if commit_id in links else _UNCITED)
        ]
        done = 0
        for commit_ids in chunks(stale, _RELABELLED_PER_TRANSACTION):
            with transaction(db):
                for commit_id in commit_ids:
                    if commit_id in links:
                        labels.put_link(db, commit_id, links[commit_id])
                    else:
                        labels.unlink(db, commit_id, _UNCITED)
                    self._label(commit_id, labels.stored_labels(db, commit_id))
            self._relabelled.update(commit_ids)
            done += len(commit_ids)
            self._progress(RELABELLING, done, len(stale))

    def report(self, path: Path, intake: Intake) -> BuildReport:
        return BuildReport(
            str(path),
            intake.new,
            intake.changed,
            intake.withdrawn,
            self._new,
            self._again,
            len(self._relabelled),
            dict(self._moved.most_common()),
            intake.useless_sources,
            summarise(self._db),
        )

    def _label(self, commit_id: str, before: Mapping[str, str | None]) -> None:
        after = label(self._db, commit_id).functions
        self._moved.update(
            f"{old} -> {after[identity].label}"
            for identity, old in before.items()
            if identity in after and after[identity].label != old
        )


def _batches(found: Mapping[Repository, list[str]], total: int, workers: int) -> Iterable[Batch]:
    """Neighbours in time share most of their files. Batches shrink towards the end, so all workers end together."""
    for repository, commit_ids in found.items():
        start = 0
        while start < len(commit_ids):
            size = max(2, min(_COMMITS_PER_BATCH, total // (2 * workers))) if workers > 1 else _COMMITS_PER_BATCH
            batch = commit_ids[start : start + size]
            start += size
            total -= len(batch)
            yield Batch(repository, batch)


def _why_nothing(report: BuildReport) -> str:
    summary = report.summary
    skips = report.useless_sources or [summary.skip_examples[reason] for reason in summary.skipped]
    lines = [
        f"  {skip.source}: {' '.join(filter(None, (skip.repo, skip.detail)))} ({skip.reason})" for skip in skips[:5]
    ]
    return "\n".join(
        ["The sources gave no commit.", *lines, f"Every reason is in the view `skipped` of {report.dataset}."]
    )


def _clones_folder(chosen: str | PathLike[str] | None) -> Path:
    if chosen := chosen or os.environ.get("FIXMINE_CLONES"):
        folder = Path(chosen).expanduser().resolve()
        if folder.exists() and not folder.is_dir():
            raise UsageError(f"The clones folder {chosen} is a file.")
        return folder
    import platformdirs

    return platformdirs.user_cache_path("fixmine") / "clones"


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
