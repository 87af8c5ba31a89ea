fn main() -> std::process::ExitCode {
    firesteel::main()
}
