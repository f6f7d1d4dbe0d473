#include <filesystem>
#include <iostream>
#include <memory>

#include <CLI/CLI.hpp>

#include "protocol/message/text.hpp"
#include "server/assets/scene_file.hpp"
#include "server/cli/subcommand.hpp"
#include "server/rules/rules_runner.hpp"

namespace tumble::server {
namespace {

int check_scene(const std::filesystem::path& file) {
    const auto sim = load_simulation(locate_scene(file));
    if (!sim) return complain(exit_bad_input, sim.error().message);
    if (const Result<void> valid = check_script(**sim); !valid) {
        return complain(exit_bad_input, escape(file.string()) + ": " + valid.error().message);
    }
    for (const std::string& note : (*sim)->scene()->origin.notes) std::cout << escape(note) << '\n';
    const std::size_t count = (*sim)->body_count();
    std::cout << escape(file.string()) << ": a valid scene of " << count << (count == 1 ? " body\n" : " bodies\n");
    return exit_done;
}

int show_config(const std::filesystem::path& file) {
    const Result<Config> config = load_config(file);
    if (const Result<void> valid = config.and_then(check_config); !valid) {
        return complain(exit_bad_input, valid.error().message);
    }
    for (const std::string& warning : config->warnings) complain(exit_done, warning);
    std::cout << "# " << (file.empty() ? "" : escape(file.string()) + ": ") << "a valid config\n"
              << config_text(*config);
    return exit_done;
}

int check_file(const std::filesystem::path& file) {
    return file.empty() || lower_case(file.extension().string()) == ".toml" ? show_config(file) : check_scene(file);
}

}  // namespace

Subcommand add_check(CLI::App& app) {
    auto file = std::make_shared<std::string>();
    CLI::App* parser = app.add_subcommand("check", "Validate a scene, or a config and print it as it takes effect");
    parser
        ->add_option("file", *file,
                     "A scene (.json or a gallery name) or a config (.toml); with none, the TUMBLE_ variables alone")
        ->type_name("FILE");
    return {parser, [file] { return check_file(*file); }};
}

}  // namespace tumble::server
