//! Every bound on work. docs/limits.md lists those that can change a report.
//!
//! Limits count work and never time, so a report doesn't depend on the machine's load.

const MIB: u64 = 1 << 20;

/// A wheel with more members is refused.
pub const MEMBERS: usize = 500_000;
/// A wheel that declares more unpacked bytes is refused.
pub const UNPACKED_SIZE: u64 = 32 * 1024 * MIB;
/// A tar archive that unpacks to more bytes is refused, since it is held in memory.
pub const TAR_SIZE: u64 = 1024 * MIB;
/// No more of the folders that a source tree names are searched for its packages.
pub const IMPORT_ROOTS: usize = 64;
/// The default for `--max-file-size`: a larger text member is not diffed.
pub const TEXT_SIZE: u64 = 64 * MIB;
/// The most that `--max-file-size` can allow, since offsets in a text are 32 bits wide.
pub const TEXT_SIZE_CEILING: u64 = 2047 * MIB;
/// The default for the lines of a text member. It rises in step with `--max-file-size`.
pub const TEXT_LINES: u64 = 2_000_000;
/// With more lines between a file's common head and tail, the diff is coarser than git's.
pub const EXACT_DIFF_LINES: usize = 200_000;
/// The same for `--diff-algorithm minimal`, whose time grows with the square.
pub const MINIMAL_DIFF_LINES: usize = 30_000;
/// In a coarse diff, a longer stretch with no unique line is replaced whole.
pub const COARSE_STRETCH_LINES: usize = 5_000;
/// With more pairs of removed and added files, renames are not searched for by score.
pub const RENAME_PAIRS: usize = 1_000_000;
/// Nor are they when the files to score hold more bytes than this.
pub const RENAME_BYTES: u64 = 512 * MIB;
/// A larger binary member is read to its end only when its hash is shown.
pub const CHECKED_BINARY_SIZE: u64 = 16 * MIB;
/// In a longer line, all from the first change to the last is marked as one.
pub const WORD_DIFF_LINE: usize = 10_000;
/// With more tokens between a line's first and last change, they are marked as one.
pub const WORD_DIFF_TOKENS: usize = 500;
/// A larger file, or one with a line over `WORD_DIFF_LINE`, gets no syntax colours.
pub const COLORED_SIZE: usize = 2 << 20;
/// A page holds the lines outside the hunks for files of this many bytes in all.
pub const WHOLE_FILES_SIZE: u64 = 4 * MIB;
/// A terminal shows only the changed part of a longer line.
pub const TERMINAL_LINE: usize = 2_000;
/// The most that is read of a METADATA or WHEEL file to learn about the wheel.
pub const METADATA_SIZE: u64 = 16 * MIB;
/// A module whose expressions or blocks nest deeper is not parsed. Python 3.13 stops by 10,000.
pub const PYTHON_NESTING: usize = 12_000;
/// Nor is a module with more tokens, since each takes about 100 bytes of its syntax tree.
pub const PYTHON_TOKENS: usize = 4_000_000;
/// A module waits to be parsed while its tree and those of other threads would take more bytes.
pub const TREE_MEMORY: usize = 512 << 20;
/// A tree that takes no more bytes than this never waits.
pub const SMALL_TREE: usize = 8 << 20;
/// What a function leaves to others is looked for through this many calls.
pub const CALLS_FOLLOWED: usize = 200;
/// Deeper than this in one annotation, aliases are not followed and types are compared as written.
pub const TYPE_NESTING: usize = 32;
/// An annotation that expands to more parts than this is compared as written.
pub const TYPE_PARTS: usize = 5_000;
/// No more imports, aliases or base classes than this are followed from one name.
pub const REFERENCE_STEPS: usize = 1_000;
/// A user's condition that is made of more tests than this counts as one unknown test.
pub const TESTS_COMBINED: usize = 16;
/// A dotted name with more parts is not followed, and a module with more is not compared.
pub const NAME_PARTS: usize = 64;
/// New code is followed into unchanged modules through this many calls.
pub const FLOW_DEPTH: usize = 6;
/// No more unchanged modules than this are read to follow new code.
pub const FLOW_MODULES: usize = 500;
/// No more imports and base classes than this are tried to find the function that a call means.
pub const FLOW_SPELLINGS: usize = 16;
/// Data is not followed into a function's later parameters.
pub const FLOW_PARAMETERS: usize = 255;
/// The body of a class inside more classes is not read. Python itself refuses such indentation.
pub const CLASS_NESTING: usize = 100;
/// What a class with a longer dotted name defines counts as that class's own code.
pub const BLOCK_NAME: usize = 1_000;
/// A line or a name that more added definitions share is not used to find where one moved.
pub const MOVE_CANDIDATES: usize = 64;
/// If `--object` asks for more definitions from one file, its whole module is shown.
pub const OBJECTS_IN_FILE: usize = 200;
/// A definition counts as used if it is at most this many calls from one that the user's code names.
pub const USED_CALLS: usize = 3;
/// Within a wheel's own code, no more ancestors of a class are searched for a method, and no more
/// stubs are passed on the way to a name's source.
pub const SOURCE_STEPS: usize = 64;
/// With more tokens in a rewrapped change, each of its lines is compared with one other.
pub const REWRAPPED_TOKENS: usize = 4_000;
/// Once a module's overloads have had this many parameters merged, later ones are not read.
pub const OVERLOAD_PARAMETERS: usize = 1_000_000;
/// What a module's `__getattr__` gives for a name is undecided if telling takes more steps.
pub const GETATTR_STEPS: usize = 5_000;
/// A wheel's `__getattr__`s share this many steps equally to list the names that only they serve.
pub const GETATTR_TOTAL_STEPS: usize = 100_000_000;
/// One module's `import *` is followed through this many others that pass it on.
pub const STAR_MODULES: usize = 1_000;
/// Once the walk of a wheel's imports has taken this many steps, later modules share one interpreter.
pub const IMPORT_STEPS: usize = 2_000_000;
/// In a wheel with more Python than this, unchanged modules are parsed at once, and not kept as text.
pub const UNPARSED_SIZE: u64 = 256 * MIB;
/// Once this many inherited members were compared, classes are compared by their own members.
pub const INHERITED_MEMBERS: usize = 10_000_000;
/// Once changes have this many names beyond their first, no more are listed.
pub const CHANGE_ALIASES: usize = 500_000;
/// The changes that subclasses inherit from the same bases are listed under this many names in all.
pub const SUBCLASS_NAMES: usize = 20_000;
/// No more extras than this are compared from one requirement's marker.
pub const MARKER_EXTRAS: usize = 1_000;
/// A marker, or a part of one, in more brackets than this is compared as text.
pub const MARKER_NESTING: usize = 20;
/// Markers with more different tests are never taken to mean the same. A `u64` has a bit for each
/// way that this many can come out.
pub const MARKER_TESTS: usize = 6;
/// What a native library needs is not checked if one of its tables has more bytes than this.
pub const NATIVE_TABLE_SIZE: u64 = 64 * MIB;
/// Nor is it if it names more libraries or symbol versions than this.
pub const NATIVE_NEEDS: usize = 1_000;
/// No more bytes of a changelog's new entries are quoted.
pub const CHANGELOG_SIZE: usize = 12_000;
/// No more members are read in search of a changelog.
pub const CHANGELOG_MEMBERS: usize = 4;
/// A quoted annotation that nests deeper is compared as text.
pub const QUOTED_NESTING: usize = 24;
/// About this many bytes of a user's source are parsed and judged at once.
pub const USER_BATCH: u64 = MIB;
/// No more bytes of a user's source are kept parsed for their next turn. The rest is parsed again.
pub const USER_KEPT: u64 = 6 * MIB;
/// How many pairs of a series are downloaded ahead of the one being compared.
pub const PAIRS_AHEAD: usize = 4;
/// The same for a lock, whose wheels are mostly small, so that the time goes in waiting for a server.
pub const LOCKED_PAIRS_AHEAD: usize = 32;
/// How many packages of a lock are looked up at once, to learn what they require.
pub const LOOKUPS_AT_ONCE: usize = 8;
/// How many required projects are looked up for one wheel. Beyond that, an import stays "not sure".
pub const REQUIREMENTS_FOLLOWED: usize = 200;
/// How many releases of a required project are opened in search of one that allows the right Python.
pub const RELEASES_TRIED: usize = 5;
/// With `--partial`, only the head of a larger binary member is fetched.
pub const PARTIAL_BINARY_SIZE: u64 = 8 * MIB;
/// With `--partial`, how many ranges of one wheel are asked for at once.
pub const RANGES_AT_ONCE: usize = 8;
/// A larger download gets a hint at `--partial`.
pub const LARGE_DOWNLOAD: u64 = 200_000_000;
/// A larger page of an index is refused.
pub const INDEX_PAGE_SIZE: u64 = 128 * MIB;
/// A longer chain of redirects is taken for a loop.
pub const REDIRECTS: usize = 10;
/// When a server asks for a longer pause, the request fails at once.
pub const RETRY_PAUSE: std::time::Duration = std::time::Duration::from_secs(60);

/// The line limit that goes with a size limit.
pub fn text_lines(max_file_size: u64) -> u64 {
    TEXT_LINES.max(max_file_size.min(TEXT_SIZE_CEILING) * TEXT_LINES / TEXT_SIZE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_line_limit_rises_with_the_size_up_to_the_ceiling() {
        let lines = [0, TEXT_SIZE, 2 * TEXT_SIZE, TEXT_SIZE_CEILING, u64::MAX].map(text_lines);
        assert_eq!(lines, [2_000_000, 2_000_000, 4_000_000, 63_968_750, 63_968_750]);
    }
}
