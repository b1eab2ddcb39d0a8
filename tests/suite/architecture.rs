//! Imports point one way, as the table in docs/architecture.md orders the modules.

use regex::Regex;

#[test]
fn a_module_imports_only_from_its_row_and_those_above() {
    let table = include_str!("../../docs/architecture.md").split("## Pipeline").next().unwrap();
    let rows: Vec<&str> =
        table.lines().filter_map(|line| line.strip_prefix("| `")?.split('|').next()).collect();
    let row_of = |module: &str| {
        rows.iter()
            .position(|row| row.split('`').any(|name| name.trim_end_matches(".rs") == module))
    };
    let imports = Regex::new(r"crate::(?:\{([^}]*)\}|(\w+))").unwrap();

    let files =
        walkdir::WalkDir::new("src").into_iter().flatten().map(walkdir::DirEntry::into_path);
    for file in files.filter(|file| {
        file.extension().is_some_and(|extension| extension == "rs") && !file.ends_with("main.rs")
    }) {
        let module = file.iter().nth(1).unwrap().to_str().unwrap().trim_end_matches(".rs");
        let own = row_of(module).unwrap_or_else(|| panic!("{module} is not in the table"));
        for found in imports.captures_iter(&std::fs::read_to_string(&file).unwrap()) {
            for imported in
                found.get(1).or(found.get(2)).unwrap().as_str().split(',').map(str::trim)
            {
                assert!(
                    row_of(imported).is_some_and(|row| row <= own),
                    "{} imports {imported}",
                    file.display()
                );
            }
        }
    }
}
