/// The system's allocator returns each large buffer at once, and pays to map the next.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    whldiff::cli::main()
}
