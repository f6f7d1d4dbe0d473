#pragma once

#include <exception>
#include <optional>
#include <string>
#include <string_view>

#include <CLI/CLI.hpp>

#include "sdk/io/exit.hpp"

// How every program starts. It brings in CLI11, so only a main.cpp includes it.
namespace tumble {

/// Adds --version. Returns the exit status if the program is over: it gave help, or refused the arguments.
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

/// For a client program.
inline void add_tls_flags(CLI::App& app, bool& tls, std::string& trusted) {
    app.add_flag("--tls", tls, "Use TLS on TCP, as a token or --ca-file also does");
    app.add_option("--ca-file", trusted, "The certificates to trust (default: the system's)")->type_name("FILE.pem");
}

/// An exception that reaches this far ends the program with one line and status 1.
inline int guarded_main(std::string_view program, int (*run)(int, char**), int argc, char** argv) {
    try {
        return run(argc, argv);
    } catch (const std::exception& error) {
        return complain_as(program, exit_failed, error.what());
    }
}

}  // namespace tumble
