//! The `dreadrule` program.

fn main() -> std::process::ExitCode {
    dreadrule::main()
}
