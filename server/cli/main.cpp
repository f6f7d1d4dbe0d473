#include <array>
#include <exception>
#include <iostream>

#include <CLI/CLI.hpp>

#include "subcommand.hpp"
#include "tumble/protocol/message/text.hpp"

namespace tumble::server {

int complain(int status, std::string_view problem) {
    std::cerr << "tumble: " << escape(problem) << '\n';
    return status;
}

namespace {

int run_program(int argc, char** argv) {
    CLI::App app("Tumble, an authoritative physics server.", "tumble");
    app.set_version_flag("--version", "tumble " TUMBLE_VERSION);
    app.require_subcommand(0, 1);
    const std::array subcommands{add_serve(app), add_simulate(app), add_check(app)};
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        return complain(exit_bad_input, std::string(error.what()) + " (see --help)");
    }
    for (const Subcommand& subcommand : subcommands) {
        if (subcommand.parser->parsed()) return subcommand.run();
    }
    std::cerr << app.help();
    return exit_bad_input;
}

}  // namespace
}  // namespace tumble::server

int main(int argc, char** argv) {
    try {
        return tumble::server::run_program(argc, argv);
    } catch (const std::exception& error) {
        return tumble::server::complain(tumble::server::exit_failed, error.what());
    }
}
