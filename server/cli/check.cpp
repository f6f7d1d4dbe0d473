#include <filesystem>
#include <iostream>
#include <memory>

#include <CLI/CLI.hpp>

#include "serve.hpp"
#include "subcommand.hpp"
#include "tumble/protocol/message/text.hpp"
#include "tumble/room/room.hpp"

namespace tumble::server {
namespace {

int check_scene(const std::filesystem::path& file) {
    const auto room = Room::load(file);
    if (!room) return complain(exit_bad_input, room.error().message);
    const std::size_t count = (*room)->body_count();
    std::cout << escape(file.string()) << ": a valid scene of " << count << (count == 1 ? " body\n" : " bodies\n");
    return exit_done;
}

int check_config(const std::filesystem::path& file) {
    const auto prepared = load_config(file).and_then(prepare_server);
    if (!prepared) return complain(exit_bad_input, prepared.error().message);
    std::cout << escape(file.string()) << ": a valid config\n";
    return exit_done;
}

}  // namespace

Subcommand add_check(CLI::App& app) {
    auto file = std::make_shared<std::string>();
    CLI::App* parser = app.add_subcommand("check", "Validate a scene or a config");
    parser->add_option("file", *file, "A scene (.json) or a config (.toml)")->required()->type_name("FILE");
    return {parser, [file] { return file->ends_with(".toml") ? check_config(*file) : check_scene(*file); }};
}

}  // namespace tumble::server
