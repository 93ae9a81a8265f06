fn main() -> std::process::ExitCode {
    quis::cli::main()
}
