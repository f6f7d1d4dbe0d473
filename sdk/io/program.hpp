#pragma once

#include <exception>
#include <optional>
#include <string>
#include <string_view>

#include <CLI/CLI.hpp>

#include "sdk/io/exit.hpp"

// The start-up code that every program shares. It includes CLI11, so only a main.cpp should include it.
namespace tumble {

/// Adds --version and parses. Returns an exit status if the program should stop, after help or bad arguments.
inline std::optional<int> parse_arguments(CLI::App& app, int argc, char** argv) {
    app.set_version_flag("--version", app.get_name() + " " TUMBLE_VERSION);
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        return complain_as(app.get_name(), exit_bad_input, std::string(error.what()) + " (see --help)");
    }
    return {};
}

/// Adds a client program's --tls and --ca-file.
inline void add_tls_flags(CLI::App& app, bool& tls, std::string& trusted) {
    app.add_flag("--tls", tls, "Use TLS on TCP, as a token or --ca-file also does");
    app.add_option("--ca-file", trusted, "The certificates to trust (default: the system's)")->type_name("FILE.pem");
}

/// Calls `run`. An uncaught exception ends the program with one line and status 1.
inline int guarded_main(std::string_view program, int (*run)(int, char**), int argc, char** argv) {
    try {
        return run(argc, argv);
    } catch (const std::exception& error) {
        return complain_as(program, exit_failed, error.what());
    }
}

}  // namespace tumble
