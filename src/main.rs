//! The `sprig` command.

fn main() -> std::process::ExitCode {
    sprig::main()
}
