fn main() -> std::process::ExitCode {
    whldiff::cli::main()
}
