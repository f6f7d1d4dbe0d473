#include <iostream>
#include <memory>

#include <CLI/CLI.hpp>

#include "server/assets/script_file.hpp"
#include "server/cli/subcommand.hpp"
#include "server/cli/test_file.hpp"

namespace tumble::server {
namespace {

struct TestOptions {
    std::vector<std::string> files;
    std::string filter;
};

int run_tests(const TestOptions& options) {
    std::vector<Script> scripts;
    for (const std::filesystem::path file : options.files) {
        Result<Script> script = read_script({.name = file.filename().string(), .file = file});
        if (!script) return complain(exit_bad_input, (file.parent_path() / script.error().message).string());
        scripts.push_back(std::move(*script));
    }
    std::size_t passed = 0, failed = 0;
    for (const Script& script : scripts) {
        run_test_file(script, options.filter, [&](const std::string& name, const Result<void>& outcome) {
            ++(outcome ? passed : failed);
            std::cout << (outcome ? "ok    " : "FAIL  ") << escape(script.file.string())
                      << (name.empty() ? "" : ": " + escape(name)) << '\n';
            if (!outcome) std::cout << "      " << escape(outcome.error().message) << '\n';
            std::cout.flush();
        });
    }
    if (passed + failed == 0)
        return complain(exit_bad_input, "--filter: no test's name holds " + quote(options.filter));
    std::cout << passed << " passed, " << failed << " failed\n";
    return failed == 0 ? exit_done : exit_failed;
}

}  // namespace

Subcommand add_test(CLI::App& app) {
    auto options = std::make_shared<TestOptions>();
    CLI::App* parser = app.add_subcommand("test", "Run a scene's rules with scripted players, in virtual time");
    parser->add_option("files", options->files, "The tests")->required()->type_name("FILE.lua");
    parser->add_option("--filter", options->filter, "Run only the tests whose names hold this text")->type_name("TEXT");
    return {parser, [options] { return run_tests(*options); }};
}

}  // namespace tumble::server
