#pragma once

#include <functional>

#include "server/app/configured.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): the library's name
namespace CLI {
class App;
}

namespace tumble::server {

struct Subcommand {
    CLI::App* parser = nullptr;
    std::function<int()> run;  ///< Called once the flags are parsed. Returns the exit status.
};

Subcommand add_serve(CLI::App& app);
Subcommand add_simulate(CLI::App& app);
Subcommand add_test(CLI::App& app);
Subcommand add_replay(CLI::App& app);
Subcommand add_check(CLI::App& app);
Subcommand add_keygen(CLI::App& app);
Subcommand add_token(CLI::App& app);

}  // namespace tumble::server
