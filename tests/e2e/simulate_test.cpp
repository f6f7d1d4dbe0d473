#include <sstream>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/e2e/process.hpp"

namespace tumble::test {
namespace {

class Simulate : public testing::Test {
protected:
    using Lines = std::vector<nlohmann::json>;

    Lines simulate(std::string_view scene, std::initializer_list<std::string> flags) {
        std::vector<std::string> command{"tumble", "simulate", folder.write("sc\u00E8ne.json", scene)};
        command.insert(command.end(), flags);
        const Process::Ended ended = run(command);
        EXPECT_EQ(ended.status, 0) << ended.err;
        Lines lines;
        std::istringstream out(ended.out);
        for (std::string line; std::getline(out, line);) lines.push_back(nlohmann::json::parse(line));
        return lines;
    }

    /// "state 0, event 1, summary"
    static std::string outline(const Lines& lines) {
        std::string text;
        for (const auto& line : lines) {
            text += line["type"].get<std::string>() + (line.contains("tick") ? ' ' + line["tick"].dump() + ", " : "");
        }
        return text;
    }

    TemporaryFolder folder;
};

constexpr std::string_view resting_ball = R"({
    "bodies": [{"name": "floor", "shape": {"type": "plane"}},
               {"name": "ball", "shape": {"type": "sphere", "radius": 1}, "position": [0, 1, 0]}],
    "commands": [{"tick": 2, "type": "despawn", "body": "ball"},
                 {"tick": 4, "type": "despawn", "body": "bal"},
                 {"tick": 5, "id": "last", "type": "spawn", "body": {"shape": {"type": "sphere", "radius": 1}}}]})";

TEST_F(Simulate, PrintsStatesBeforeCommandsAndEventsAfterSteps) {
    const Lines lines = simulate(resting_ball, {"--ticks", "5", "--every", "2"});
    ASSERT_EQ(outline(lines), "state 0, event 1, state 2, event 3, state 4, result 4, state 5, result 5, summary");
    EXPECT_EQ(lines[2]["bodies"].size(), 1);
    EXPECT_EQ(lines[3]["b"], "ball");
    EXPECT_EQ(lines[5]["error"], R"(no body named "bal")");
    EXPECT_EQ(lines[7]["id"], "last");
    EXPECT_THAT(lines[7]["body"].get<std::string>(), testing::StartsWith("#"));
}

TEST_F(Simulate, PrintingLessChangesNothing) {
    const Lines lines = simulate(resting_ball, {"--ticks", "5", "--every", "0", "--no-events", "--threads", "2"});
    EXPECT_EQ(outline(lines), "result 4, state 5, result 5, summary");
    EXPECT_EQ(lines.back()["hash"], simulate(resting_ball, {"--ticks", "5"}).back()["hash"]);
    EXPECT_EQ(outline(simulate(resting_ball, {"--ticks", "0"})), "state 0, summary");
}

TEST_F(Simulate, BadInputGetsOneLineAndStatusTwo) {
    const std::string good = folder.write("good.json", resting_ball);
    const std::string bad = folder.write("bad.json", "{\n\"bodies\": [\n{\"shape\": }]}");
    const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
        {{"tumble", "simulate", bad, "--ticks", "1"}, "bad.json: line 3, column 11: "},
        {{"tumble", "check", bad}, "bad.json: line 3, column 11: "},
        {{"tumble", "check", good + "x"}, "No such file"},
        {{"tumble", "simulate", good}, "--ticks"},
        {{"tumble", "simulate", good, "--ticks", "-1"}, "--ticks"},
        {{"tumble", "simulat"}, "simulat"}};
    for (const auto& [command, cause] : cases) {
        const Process::Ended ended = run(command);
        EXPECT_EQ(ended.status, 2) << cause;
        EXPECT_THAT(ended.err, testing::HasSubstr(cause));
        EXPECT_EQ(ended.err.find('\n'), ended.err.size() - 1) << ended.err;
        EXPECT_EQ(ended.out, "");
    }
    EXPECT_THAT(run({"tumble", "check", good}).out, testing::EndsWith("a valid scene of 2 bodies\n"));
}

TEST_F(Simulate, AFullDiskIsAFailure) {
    const std::string scene = folder.write("good.json", resting_ball);
    const Process::Ended ended =
        run({"/bin/sh", "-c", R"("$0"/tumble simulate "$1" --ticks 1 >/dev/full)", TUMBLE_PROGRAMS, scene});
    EXPECT_EQ(ended.status, 1);
    EXPECT_THAT(ended.err, testing::HasSubstr("No space left"));
}

}  // namespace
}  // namespace tumble::test
