#include <array>
#include <iostream>

#include <CLI/CLI.hpp>

#include "sdk/io/program.hpp"
#include "server/cli/subcommand.hpp"

namespace tumble::server {
namespace {

int run_program(int argc, char** argv) {
    CLI::App app("Tumble, an authoritative physics server.", "tumble");
    app.require_subcommand(0, 1);
    const std::array subcommands{add_serve(app), add_simulate(app), add_test(app), add_replay(app),
                                 add_check(app), add_keygen(app),   add_token(app)};
    if (const auto status = parse_arguments(app, argc, argv)) return *status;
    for (const Subcommand& subcommand : subcommands) {
        if (subcommand.parser->parsed()) return subcommand.run();
    }
    std::cerr << app.help();
    return exit_bad_input;
}

}  // namespace
}  // namespace tumble::server

int main(int argc, char** argv) { return tumble::guarded_main("tumble", tumble::server::run_program, argc, argv); }
