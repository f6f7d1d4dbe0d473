#include <csignal>
#include <map>
#include <sstream>

#include <gmock/gmock.h>

#include "protocol/message/text.hpp"
#include "sdk/io/read_file.hpp"
#include "tests/e2e/process.hpp"

namespace tumble::test {
namespace {

using testing::HasSubstr;

/// A fenced block of code. After its language, its first line names the file that it adds to, or says "run".
struct Block {
    std::string use;
    std::string text;
};

std::string source_text(const std::string& file) { return read_text_file(TUMBLE_SOURCE "/" + file, 1 << 20).value(); }

std::vector<Block> tutorial_blocks() {
    std::vector<Block> blocks;
    std::istringstream page(source_text("docs/tutorial.md"));
    for (std::string line; std::getline(page, line);) {
        if (!line.starts_with("```")) continue;
        const std::size_t space = line.find(' ');
        Block& block = blocks.emplace_back(Block{space == std::string::npos ? "" : line.substr(space + 1)});
        while (std::getline(page, line) && line != "```") block.text += line + '\n';
    }
    return blocks;
}

/// Does what a reader does, in an empty folder. A block marked "prints" holds lines that the one run before it prints.
class RulesTutorial : public testing::Test {
protected:
    void SetUp() override {
        std::string printed;
        for (const auto& [use, text] : tutorial_blocks()) {
            if (use == "run") {
                printed = run_in_folder(text);
            } else if (use == "prints") {
                std::istringstream lines(text);
                for (std::string line; std::getline(lines, line);) EXPECT_THAT(printed, HasSubstr(line));
            } else if (!use.empty()) {
                std::string& file = files[use];
                file += (file.empty() ? "" : "\n") + text;
                folder.write(use, file);
                if (use.ends_with(".lua")) expect_a_player_meets_no_error();
            }
        }
    }

    /// The tutorial's server has the default port, and a test's must have a free one.
    std::string run_in_folder(std::string script) {
        std::optional<ServerProcess> server;
        constexpr std::string_view address = "localhost:7777";
        if (const std::size_t at = script.find(address); at != std::string::npos) {
            script.replace(at, address.size(), server.emplace(serve_flags()).address());
        }
        const Process::Ended ended =
            run({"/bin/sh", "-ec", "cd \"$0\"; PATH=\"$1:$PATH\"\n" + script, folder.path(), TUMBLE_PROGRAMS});
        EXPECT_EQ(ended.status, 0) << script << ended.err;
        return ended.out;
    }

    void expect_a_player_meets_no_error() {
        ServerProcess server(serve_flags());
        EXPECT_EQ(run({"tumble-client", server.address(), "--seconds", "0.1"}).status, 0);
        expect_no_error_in_the_log(server);
    }

    static void expect_no_error_in_the_log(ServerProcess& server) {
        server.signal(SIGTERM);
        EXPECT_THAT(server.wait().err, Not(HasSubstr("football.lua:")));
    }

    [[nodiscard]] std::vector<std::string> serve_flags() const { return {"--scene", folder.path() / "football.json"}; }

    TemporaryFolder folder;
    std::map<std::string, std::string> files;
};

TEST_F(RulesTutorial, ItsCodeIsTheGallerysGameAndABotScoresInIt) {
    EXPECT_EQ(files["football.lua"], source_text("server/scenes/football.lua"));

    ServerProcess server(serve_flags());
    Process bot({"tumble-bots", server.address(), "--bots", "1", "--behaviour", "football", "--seconds", "600"});
    Process watcher({"tumble-client", server.address(), "--json", "--seconds", "100"});
    while (watcher.read_line().find(R"("topic":"goal")") == std::string::npos) {
    }
    bot.signal(SIGINT);
    EXPECT_EQ(bot.wait().status, 0);
    expect_no_error_in_the_log(server);
}

}  // namespace
}  // namespace tumble::test
