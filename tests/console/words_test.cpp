#include "client-sample/console/words.hpp"

#include <gmock/gmock.h>

#include "client-sample/console/display.hpp"

namespace tumble::console {
namespace {

using testing::HasSubstr;

Result<Command> typed(std::string_view line) { return parse_command(split_words(line)); }

TEST(ConsoleWords, RequiredValuesComeInOrderAndOthersByKey) {
    EXPECT_EQ(typed("impulse ball 0 20 -1.5"), Command(Impulse{"ball", {0, 20, -1.5}}));
    EXPECT_EQ(typed(R"(force "red ball" [1, 2, 3] ticks=30 point (4,5,6))"),
              Command(Force{"red ball", {1, 2, 3}, Vec3{4, 5, 6}, 30}));
    EXPECT_EQ(typed("spawn sphere 0.5 name ball at 0 5 0 bullet true"),
              Command(Spawn{{.name = "ball", .shape = Sphere{0.5}, .position = {0, 5, 0}, .bullet = true}}));
    EXPECT_EQ(typed("spawn plane d 2 motion static"),
              Command(Spawn{{.shape = Plane{.d = 2}, .motion = Motion::Static}}));
    EXPECT_EQ(parse_creation("w", "sleep false tick_rate 30").value().settings,
              (WorldSettings{.tick_rate = 30, .sleep = false}));
}

TEST(ConsoleWords, ATextStaysAsItWasTyped) {
    EXPECT_EQ(split_words("say chat  Hello,  world (a=b) \r", 3), (Words{"say", "chat", "Hello,  world (a=b)"}));
    EXPECT_EQ(split_words(R"(say "my topic" ["a", 2])", 3), (Words{"say", "my topic", R"(["a", 2])"}));
    EXPECT_EQ(split_words(R"(say chat " so ")", 3).back(), " so ");
    EXPECT_EQ(split_words(R"(say chat "a" or "b")", 3).back(), R"("a" or "b")");
    EXPECT_EQ(split_words("kick 7", 3), (Words{"kick", "7", ""}));
}

TEST(ConsoleWords, ListsJointsAndQueriesCanBeTyped) {
    EXPECT_EQ(typed("spawn hull (0 0 0) (1 0 0) (0 -1 .5) at 0 5 0").value(),
              Command(Spawn{{.shape = Hull{{{0, 0, 0}, {1, 0, 0}, {0, -1, 0.5}}}, .position = {0, 5, 0}}}));
    EXPECT_EQ(typed("add_joint door hinge 1 0 0 0 1 0 limits -1 2 motor 3 4 b frame name j").value(),
              Command(AddJoint{{"j", "door", "frame", HingeJoint{{1, 0, 0}, {0, 1, 0}, Range{-1, 2}, Motor{3, 4}}}}));
    EXPECT_EQ(typed("ray_cast 0 9 0 0 0 0 ignore me").value(), Command(RayCast{.from = {0, 9, 0}, .ignore = "me"}));
    EXPECT_EQ(typed("spawn hull 0 0").error().message, "body.shape.points[0]: needs 3 numbers");
    EXPECT_EQ(typed("spawn compound").error().message, "body.shape.children: can be given only in a line of JSON");
}

TEST(ConsoleWords, EditsAndTheCommandsOfGamesCanBeTyped) {
    EXPECT_EQ(typed("set me shape sphere 1 scale 2 enabled false owner 3").value(),
              Command(Set{.body = "me", .enabled = false, .shape = Sphere{1, Scale{2, 2, 2}}, .owner = PlayerId{3}}));
    EXPECT_EQ(typed("set me lock_rotation true false true remove vehicle remove inertia").value(),
              Command(Set{.body = "me",
                          .lock_rotation = Axes{true, false, true},
                          .remove = {RemovableKey::Vehicle, RemovableKey::Inertia}}));
    EXPECT_EQ(typed("spawn box 1 1 1 scale 1 2 3").value(), Command(Spawn{{.shape = Box{{1, 1, 1}, Scale{1, 2, 3}}}}));
    EXPECT_EQ(typed("drive car throttle 1 steer -0.5").value(), Command(Drive{"car", 1, -0.5}));
    EXPECT_EQ(typed("move_to lift at 0 4 0 ticks 60").value(), Command(MoveTo{"lift", Vec3{0, 4, 0}, {}, 60}));
    EXPECT_EQ(typed("explode 0 1 0 5 900 cover true").value(), Command(Explode{{0, 1, 0}, 5, 900, true}));
    EXPECT_EQ(typed("add_field water 0 0 0 4 2 4 name pool").value(),
              Command(AddField{Water{.max = {4, 2, 4}, .name = "pool"}}));
    EXPECT_EQ(typed("remove_field pool").value(), Command(RemoveField{"pool"}));
    EXPECT_EQ(typed("joint_state j axis angular_y").value(), Command(JointState{"j", GenericAxis::AngularY}));
    EXPECT_EQ(typed("set_memory me fuel value 3 kind integer").value(),
              Command(SetMemory{"me", "fuel", 3, MemoryKind::Integer}));
    EXPECT_EQ(typed("set_memory me fuel").value(), Command(SetMemory{"me", "fuel"}));
    EXPECT_EQ(typed("contacts me").value(), Command(Contacts{"me"}));
    const GenericJoint slide{.linear = {.y = JointAxis{Range{0, 1}}}, .angular = {.y = JointAxis{}}};
    EXPECT_EQ(typed("add_joint a generic 0 0 0 linear y limits 0 1 angular y").value(),
              Command(AddJoint{{.a = "a", .type = slide}}));
}

TEST(ConsoleWords, SetMotorKeepsWhatIsLeftOut) {
    EXPECT_EQ(typed("set_motor j speed 2").value(),
              Command(SetMotor{.joint = "j", .speed = 2, .keep_max_force = true}));
    EXPECT_EQ(typed("set_motor j target 0.5 max_force 9").value(),
              Command(SetMotor{.joint = "j", .max_force = 9, .target = 0.5, .keep_speed = true}));
    EXPECT_EQ(std::get<SetMotor>(typed("set_motor j target 1 0 0 0").value()).target_rotation, (Quat{1, 0, 0, 0}));
}

TEST(ConsoleWords, PrefabsAndVisibilityCanBeTyped) {
    EXPECT_EQ(typed("spawn_prefab car at 1 2 3 name mine").value(), Command(SpawnPrefab{"car", "mine", {1, 2, 3}}));
    EXPECT_EQ(typed("set flag visible_to teams red teams blue players 3").value(),
              Command(Set{.body = "flag", .visible_to = Visibility{{PlayerId{3}}, {"red", "blue"}}}));
}

TEST(ConsoleWords, InputCanBeTyped) {
    EXPECT_EQ(parse_input(split_words("input jump 4 move 1 0 -2 pressed 3 body car")).value(),
              (SetInput{{.move = {1, 0, -2}, .pressed = 3, .jump = 4}, "car"}));
    EXPECT_EQ(parse_input({"input"}).value(), SetInput{});
    EXPECT_EQ(parse_input(split_words("input mov 1")).error().message, R"(unknown key "mov"; the nearest is "move")");
    EXPECT_EQ(parse_input(split_words("input aim 1")).error().message, "aim: needs the numbers X Y Z");
}

TEST(ConsoleWords, AWorldIsCreatedFromSettingsOrFromAScene) {
    EXPECT_EQ(parse_creation("moon", "tick_rate 30").value().settings, WorldSettings{.tick_rate = 30});
    const MatchOptions match = parse_creation("m", R"(scene arena params {"a": {"b": [1, "x y"]}} seed 7)").value();
    EXPECT_EQ(std::tuple(match.name, match.scene, match.seed.value(), match.params),
              std::tuple("m", "arena", std::uint64_t{7}, R"({"a": {"b": [1, "x y"]}})"));
    EXPECT_EQ(parse_creation("m", "scene a params 3").error().message, "params: must be a JSON object");
    EXPECT_EQ(parse_creation("m", "sed 3").error().message, R"(unknown key "sed"; the nearest is "seed")");
    EXPECT_FALSE(parse_creation("m", "scene a tick_rate 30"));
}

TEST(ConsoleWords, MistakesAreExplained) {
    EXPECT_EQ(typed("despawn").error().message, "body: is missing");
    EXPECT_EQ(typed("impulse ball 1 2").error().message, "impulse: needs the numbers X Y Z");
    EXPECT_EQ(typed("spawn sphere nan").error().message, R"(body.shape.radius: must be a number, not "nan")");
    EXPECT_EQ(typed("torque b 1 2 3 ticks -1").error().message, R"(ticks: must be a count, not "-1")");
    EXPECT_EQ(typed("spawn spere 1").error().message, R"(body.shape: unknown type "spere"; the nearest is "sphere")");
    EXPECT_EQ(typed("spawn sphere 1 mas 2").error().message, R"(unknown key "mas"; the nearest is "mass")");
}

TEST(ConsoleWords, HelpShowsTheGrammar) {
    EXPECT_THAT(help_text(""), HasSubstr("  force BODY X Y Z [point X Y Z] [ticks N]\n"));
    EXPECT_THAT(help_text("spawn"), HasSubstr("[motion dynamic|static|kinematic]"));
    EXPECT_THAT(help_text("spawn"), HasSubstr("  sphere RADIUS [scale X Y Z]\n"));
}

}  // namespace
}  // namespace tumble::console
