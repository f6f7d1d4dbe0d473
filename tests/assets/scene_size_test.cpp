#include <gmock/gmock.h>

#include "protocol/json/long_list.hpp"
#include "server/assets/scene_file.hpp"
#include "tests/e2e/process.hpp"

namespace tumble::server {
namespace {

TEST(SceneSize, TooManyBodiesOrJointsAreRefusedBeforeAnyIsRead) {
    const test::TemporaryFolder folder;
    for (const std::string list : {"bodies", "joints"}) {
        // Reading any of these items would give another error.
        const std::string file = folder.write("scene.json", "{\"" + list + "\": [0, 0, 0, 0]}");
        EXPECT_THAT(
            load_simulation(file, {.max_bodies = 3}).error().message,
            testing::AllOf(testing::StartsWith(file + ": "),
                           testing::HasSubstr(list + "[3]: the world is at its limit of 3 "), testing::EndsWith(list)));
        EXPECT_THAT(load_simulation(file, {.max_bodies = 4}).error().message,
                    testing::HasSubstr(list + "[0]: must be"));
    }
}

TEST(SceneSize, ASceneAtTheLimitLoads) {
    const test::TemporaryFolder folder;
    const std::string body = R"({"shape": {"type": "sphere", "radius": 1}, "position": [1, 2, 3]},)";
    const std::string file = folder.write("scene.json", R"({"bodies": [)" + body + body + "]}");
    EXPECT_EQ(load_simulation(file, {.max_bodies = 2}).value()->body_count(), 2U);
}

TEST(SceneSize, OnlyTheItemsOfTheRootsListsAreCounted) {
    static constexpr std::array<std::string_view, 2> keys{"a", "b"};
    const auto long_list = [](std::string_view text) { return json::find_long_list(text, keys, 2).value_or("none"); };
    EXPECT_EQ(long_list(R"({"a": [1, 2], "b": [{}, "x", [], null]})"), "b");
    EXPECT_EQ(long_list("\uFEFF"
                        R"({/* note */ "\u0061": [true, 2, 3 and then nonsense)"),
              "a");
    EXPECT_EQ(long_list(R"({"a": [[1, 2, 3], {"a": [1, 2, 3]},], "b": ["1, 2, 3", 4], "c": [1, 2, 3]})"), "none");
    EXPECT_EQ(long_list(R"({"a": {"x": 1, "y": 2, "z": 3}, "c": {"a": [1, 2, 3]}})"), "none");
    EXPECT_EQ(long_list(R"(["a", [1, 2, 3]])"), "none");
    EXPECT_EQ(long_list(R"({"a": )" + std::string(1'000'000, '[')), "none");
}

}  // namespace
}  // namespace tumble::server
