"""The shapes of reports and rows. `python3 python/generate_types.py` writes this file."""

from __future__ import annotations

from typing import Literal, TypedDict


Algorithm = Literal["myers", "minimal", "patience", "histogram"]


class Api(TypedDict):
    actual_bump: Bump
    changes: list[ApiChange]
    required_bump: Bump
    unknown: list[Problem]


class ApiChange(TypedDict):
    advice: str | None
    group: str
    id: str
    impact: Impact
    line: int
    message: str
    names: list[str]
    new: str | None
    object: str
    old: str | None
    parameter: str | None
    path: str
    prominent: bool
    renamed_to: str | None
    rule: str
    side: Side
    was_deprecated: bool


Aspect = Literal["code", "signature", "annotations", "docs", "layout"]


Bump = Literal["major", "minor", "patch", "prerelease", "none", "downgrade"]


class Changelog(TypedDict):
    line: int
    omitted_lines: int
    path: str
    text: str


class Conflict(TypedDict):
    requirement: str
    user: str
    user_version: str


class Definition(TypedDict):
    additions: int
    aspects: list[Aspect]
    change: DefinitionStatus
    deletions: int
    kind: DefinitionKind
    line: int
    object: str
    old_line: int | None
    old_object: str | None
    old_path: str | None
    path: str
    used: Usage | None


DefinitionKind = Literal["function", "class", "module"]


DefinitionStatus = Literal["added", "removed", "changed"]


class DependencyChange(TypedDict):
    change: DependencyStatus
    extra: str | None
    id: str
    name: str
    new: str | None
    new_marker: str | None
    old: str | None
    old_marker: str | None


DependencyStatus = Literal["added", "removed", "changed"]


Effect = Literal["breaks", "may-break", "deprecated", "changed"]


class EntryPointChange(TypedDict):
    group: str
    name: str
    new: str | None
    old: str | None


class Example(TypedDict):
    line: int
    new: str | None
    old: str | None
    path: str


class Extras(TypedDict):
    added: list[str]
    removed: list[str]


class FieldChange(TypedDict):
    name: str
    new: list[str]
    old: list[str]


class _File(TypedDict):
    additions: int
    binary: bool
    deletions: int
    error: Problem | None
    folded_lines: int
    kind: FileKind
    line_endings_only: bool
    new_mode: str | None
    new_path: str | None
    new_sha256: str | None
    new_size: int | None
    old_mode: str | None
    old_path: str | None
    old_sha256: str | None
    old_size: int | None
    path: str
    recompressed: bool
    rename_reason: RenameReason | None
    same_content: bool
    shadowed: bool
    similarity: int | None
    status: Status
    transform: Transform | None


class File(_File, total=False):
    hunks: list[Hunk]


FileKind = Literal["python", "native", "metadata", "record", "data"]


class Finding(TypedDict):
    id: str
    line: int | None
    message: str
    path: str
    rule: str
    severity: Severity


class _GateResult(TypedDict):
    ids: list[str]
    name: str
    tripped: bool


class GateResult(_GateResult, total=False):
    accepted: list[str]


class _Hunk(TypedDict):
    lines: list[str]
    new_lines: int
    new_start: int
    old_lines: int
    old_start: int
    section: str


class Hunk(_Hunk, total=False):
    folded: list[int]


Impact = Literal["breaking", "caution", "deprecated", "added"]


class LeftOut(TypedDict):
    dist_info_files: int
    source_files: int


class Metadata(TypedDict):
    changelog: Changelog | None
    dependencies: list[DependencyChange]
    entry_points: list[EntryPointChange]
    extras: Extras
    fields: list[FieldChange]


class _Options(TypedDict):
    algorithm: Algorithm
    context: int
    deep: bool
    exclude: list[str]
    fold: bool
    ignore_matching_lines: list[str]
    max_file_size: int
    paths: list[str]
    rename_threshold: int | None
    sections: list[Section]
    whitespace: Whitespace


class Options(_Options, total=False):
    code_only: bool
    diff_filter: str
    objects: list[str]
    private: list[str]


class Problem(TypedDict):
    code: str
    message: str
    path: str | None


RenameReason = Literal["version", "content"]


class Rewrite(TypedDict):
    count: int
    example: Example
    files: int
    kind: RewriteKind
    new: str | None
    old: str | None


RewriteKind = Literal["token", "line", "version", "line-ending", "record", "layout", "moved", "docs", "annotations"]


Section = Literal["metadata", "api", "findings", "files", "hunks", "uses", "regressions", "definitions"]


Severity = Literal["high", "medium", "low"]


Side = Literal["old", "new"]


SideKind = Literal["wheel", "source", "folder", "installed"]


Status = Literal["added", "removed", "modified", "renamed"]


class _Summary(TypedDict):
    added: int
    additions: int
    deletions: int
    files_changed: int
    modified: int
    removed: int
    renamed: int


class Summary(_Summary, total=False):
    left_out: LeftOut | None


Transform = Literal["gunzip", "pretty-json", "gunzip-pretty-json", "symbols", "utf-16"]


Usage = Literal["directly", "indirectly"]


class Use(TypedDict):
    advice: str | None
    column: int
    effect: Effect
    id: str
    line: int
    message: str
    object: str
    path: str
    user: str | None


class UseSummary(TypedDict):
    conflicts: list[Conflict]
    files: int
    unread: list[Problem]
    uses: int


class _WheelInfo(TypedDict):
    filename: str
    kind: SideKind
    name: str
    sha256: str | None
    size: int
    tags: list[str]
    unpacked_size: int
    upload_time: str | None
    verified: bool
    version: str
    yanked: bool | None


class WheelInfo(_WheelInfo, total=False):
    withdrawn: Withdrawal | None


Whitespace = Literal["exact", "ignore-cr-at-eol", "ignore-change", "ignore-all"]


class Withdrawal(TypedDict):
    reason: str | None
    status: str


class _Report(TypedDict):
    complete: bool
    gates: list[GateResult]
    new: WheelInfo
    old: WheelInfo
    options: Options
    schema_version: Literal[1]
    summary: Summary
    warnings: list[Problem]


class Report(_Report, total=False):
    api: Api | None
    definitions: list[Definition] | None
    files: list[File]
    findings: list[Finding] | None
    metadata: Metadata | None
    noise: list[Rewrite] | None
    regressions: list[Finding] | None
    rewrites: list[Rewrite] | None
    use_summary: UseSummary | None
    uses: list[Use] | None


class ReleasesRow(TypedDict):
    actual_bump: str | None
    added: int | None
    additions: int | None
    api_added: int | None
    breaking: int | None
    breaks_semver: bool | None
    broken_uses: int | None
    caution: int | None
    change: str | None
    code_lines: int | None
    complete: bool | None
    deletions: int | None
    deprecated: int | None
    error: str | None
    error_code: str | None
    files_changed: int | None
    functions_added: int | None
    functions_changed: int | None
    functions_removed: int | None
    high_findings: int | None
    lock_change: str | None
    low_findings: int | None
    medium_findings: int | None
    modified: int | None
    new_dependencies: int | None
    new_requires_python: str | None
    new_size: int | None
    new_version: str | None
    old_requires_python: str | None
    old_size: int | None
    old_version: str | None
    package: str | None
    prominent_breaking: int | None
    python_additions: int | None
    python_deletions: int | None
    regressions: int | None
    removed: int | None
    renamed: int | None
    required_bump: str | None
    tripped_gates: str | None
    undecided: int | None
    upload_time: str | None
    verified: bool | None


class FilesRow(TypedDict):
    additions: int | None
    binary: bool | None
    deletions: int | None
    error: str | None
    error_code: str | None
    folded_lines: int | None
    kind: str | None
    new_path: str | None
    new_size: int | None
    new_version: str | None
    old_path: str | None
    old_size: int | None
    old_version: str | None
    package: str | None
    path: str | None
    status: str | None
    verified: bool | None


class ApiRow(TypedDict):
    advice: str | None
    error: str | None
    error_code: str | None
    id: str | None
    impact: str | None
    line: int | None
    message: str | None
    new: str | None
    new_version: str | None
    object: str | None
    old: str | None
    old_version: str | None
    package: str | None
    parameter: str | None
    path: str | None
    prominent: bool | None
    renamed_to: str | None
    rule: str | None
    verified: bool | None
    was_deprecated: bool | None


class DefinitionsRow(TypedDict):
    additions: int | None
    aspects: str | None
    change: str | None
    deletions: int | None
    error: str | None
    error_code: str | None
    kind: str | None
    line: int | None
    new_version: str | None
    object: str | None
    old_line: int | None
    old_object: str | None
    old_path: str | None
    old_version: str | None
    package: str | None
    path: str | None
    used: str | None
    verified: bool | None


class DependenciesRow(TypedDict):
    change: str | None
    error: str | None
    error_code: str | None
    extra: str | None
    id: str | None
    name: str | None
    new: str | None
    new_marker: str | None
    new_version: str | None
    old: str | None
    old_marker: str | None
    old_version: str | None
    package: str | None
    verified: bool | None


class FindingsRow(TypedDict):
    error: str | None
    error_code: str | None
    id: str | None
    line: int | None
    message: str | None
    new_version: str | None
    old_version: str | None
    package: str | None
    path: str | None
    rule: str | None
    severity: str | None
    verified: bool | None


class RegressionsRow(TypedDict):
    error: str | None
    error_code: str | None
    id: str | None
    line: int | None
    message: str | None
    new_version: str | None
    old_version: str | None
    package: str | None
    path: str | None
    rule: str | None
    severity: str | None
    verified: bool | None


class UsesRow(TypedDict):
    advice: str | None
    column: int | None
    effect: str | None
    error: str | None
    error_code: str | None
    id: str | None
    line: int | None
    message: str | None
    new_version: str | None
    object: str | None
    old_version: str | None
    package: str | None
    path: str | None
    user: str | None
    verified: bool | None
