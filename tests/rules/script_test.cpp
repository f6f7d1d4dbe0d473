#include "server/assets/scene_file.hpp"
#include "tests/rules/offline_game.hpp"

namespace tumble::test {
namespace {

using testing::ElementsAre;

TEST(RulesScript, FunctionsAreCalledInOrderWithTheirPlayers) {
    OfflineGame game(scripted(R"(
        function rules.start() print("start", world.tick(), world.tick_rate()) end
        function rules.join(p) print("join", p.id, p.name, p.role, #world.players()) end
        function rules.input(p, input) print("input", p.name, input.aim.z, input.pressed & 4, input.body) end
        function rules.leave(p) print("leave", p.name, #world.players()) end
        function rules.tick(tick) print("tick", tick, #world.players()) end)"));
    game.run(2, [&] {
        game.runner->join(ann);
        game.runner->join(bob);
        game.runner->input({.player = ann.id, .input = {.aim = {0, 0, -1}, .pressed = 5}});
        game.runner->leave(ann.id);
        game.runner->leave(PlayerId{9});
    });
    EXPECT_THAT(game.printed, ElementsAre("start 0 60.0", "join 1 ann player 1", "join 2 bob admin 2",
                                          "input ann -1.0 4 nil", "leave ann 2", "tick 0 1", "tick 1 1"));
}

TEST(RulesScript, EveryKeyOfABodyCanBeSetAndRead) {
    EXPECT_EQ(outcome_of(R"(world.set{body = "ball", shape = {type = "box", half_extents = {1, 1, 1}, scale = 0.5},
                                      friction = 0.25, group = 3, lock_rotation = {true, false, true}}
                            local b = world.body("ball")
                            print(b.shape.type, b.shape.half_extents, b.friction, b.group, b.lock_rotation[3], b.mass))"),
              "box (0.5, 0.5, 0.5) 0.25 3 true 80.0");
    EXPECT_EQ(outcome_of(R"(world.add_field{type = "drag", coefficient = 1, name = "air"} world.remove_field("air")
                            local joint = world.add_joint{type = "hinge", a = "ball", anchor = {0, 2, 0}, axis = {0, 0, 1}}
                            print(world.joint_state{joint = joint}.position, #world.contacts{body = "ball"}.contacts))"),
              "0.0 0");
}

TEST(RulesScript, ABodyCanBeHandedOnlyToAPlayerWhoIsThere) {
    OfflineGame game(scripted(R"(
        function rules.join(p)
          print((pcall(world.set, {body = "ball", owner = p.id + 1})))
          world.set{body = "ball", owner = p.id}
          print(world.body("ball").owner)
        end)"));
    game.run(1, [&] { game.runner->join(ann); });
    EXPECT_THAT(game.printed, ElementsAre("false", "1"));
}

TEST(RulesScript, CommandsAndQueriesActAtOnce) {
    // 160 N s on 80 kg, and a ray from 5 m up to the top of a ball whose centre is 1 m up.
    EXPECT_EQ(outcome_of(R"(world.impulse{body = "ball", impulse = {160, 0, 0}} print(world.body("ball").velocity))"),
              "(2, 0, 0)");
    EXPECT_EQ(outcome_of(R"(local hit = world.ray_cast{from = vec(0, 5, 0), to = {0, -5, 0}}.hit
                            print(world.body(hit.body).name, hit.point, hit.normal))"),
              "ball (0, 1.5, 0) (0, 1, 0)");
    EXPECT_EQ(outcome_of(R"(print(world.ray_cast{from = {9, 5, 0}, to = {9, 4, 0}}.hit, world.body("nobody")))"),
              "nil nil");
    EXPECT_EQ(
        outcome_of(R"(local id = world.spawn{shape = {type = "sphere", radius = 1}, position = {9, 2, 0}, tag = "coin"}
                            world.set_data(id, {worth = 2.5, tags = {"a"}})
                            local joint = world.add_joint{type = "ball", a = id, anchor = {9, 4, 0}}
                            local found = world.overlap{shape = {type = "sphere", radius = 1}, position = {9, 3, 0}}
                            print(found.bodies[1] == id, world.bodies("coin")[1] == id, #world.bodies(), world.body(id).data)
                            world.remove_joint(joint)
                            world.despawn(id))"),
        R"(true true 3 {"tags":["a"],"worth":2.5})");
}

TEST(RulesScript, ABodyCanBelongToAPlayer) {
    OfflineGame game(scripted(R"(
        function rules.join(p)
            world.spawn({name = p.name, shape = {type = "capsule", start = {0, 0.3, 0}, ["end"] = {0, 1.5, 0}, radius = 0.3},
                         position = {3 * p.id, 0, 0}, character = {}}, p)
            world.spawn({shape = {type = "sphere", radius = 1}}, 77)
        end)"));
    game.run(1, [&] { game.runner->join(ann); });
    EXPECT_EQ(game.sim->find("ann")->owner, ann.id);
    EXPECT_TRUE(game.sim->find("ann")->character);
    EXPECT_THAT(game.errors, ElementsAre("game.lua:5: spawn: no player 77 is in this world"));
}

TEST(RulesScript, EventsNameTheirBodiesEvenWhenGone) {
    server::Scene scene = scripted(R"(
        function rules.event(e)
            print(e.kind, e.a.tag, e.b.name)
            if e.kind == "trigger_enter" then world.despawn(e.b.id) end
        end)");
    scene.bodies.push_back(
        {.shape = Box{{1, 0.1, 1}}, .motion = Motion::Static, .position = {0, 0.2, 0}, .trigger = true, .tag = "goal"});
    OfflineGame game(scene);
    game.run(60);
    EXPECT_THAT(game.printed, ElementsAre("trigger_enter goal ball", "trigger_exit goal ball"));
}

TEST(RulesScript, AMarkersLongDataComesWhole) {
    server::Scene scene =
        scripted("function rules.tick() print(#world.marker('path').data, #world.markers()[1].data) end");
    scene.markers.push_back({.name = "path", .data = std::string(5000, 'x')});
    OfflineGame game(scene);
    game.run();
    EXPECT_THAT(game.printed, ElementsAre("5000 5000"));
}

TEST(RulesScript, ItJudgesCommandsAndMessages) {
    OfflineGame game(scripted(R"(
        function rules.allow(p, command)
            if command.type == "spawn" then return false, command.body.shape.type .. command.body.shape.points end
            if command.type == "despawn" then return false end
            if command.type == "set" then error("secret") end
            if command.impulse:length() > 10 then return false, "too hard, " .. p.name end
        end
        function rules.message(p, topic, data)
            if topic ~= "add" then return false, "what?" end
            local numbers = json.decode(data)
            world.send(p, "sum", numbers[1] + numbers[2])
            world.broadcast("asked")
        end)"));
    const auto reason = [](const Result<void>& answer) { return answer ? "" : answer.error().message; };
    game.run(1, [&] {
        server::RulesRunner& runner = *game.runner;
        runner.join(ann);
        EXPECT_EQ(reason(runner.allow(ann.id, Impulse{"ball", {6, 8, 0}})), "");
        EXPECT_EQ(reason(runner.allow(ann.id, Impulse{"ball", {6, 8, 1}})), "too hard, ann");
        EXPECT_EQ(reason(runner.allow(ann.id, Spawn{{.shape = Hull{std::vector<Point>(500'000)}}})), "hull500000");
        EXPECT_EQ(reason(runner.allow(ann.id, Despawn{"ball"})), "the world's rules refuse it");
        EXPECT_EQ(reason(runner.allow(ann.id, Set{"ball"})), "the world's rules failed on it");
        EXPECT_EQ(reason(runner.message(ann.id, {"add", "[2, -5]"})), "");
        EXPECT_EQ(reason(runner.message(ann.id, {"sing"})), "what?");
    });
    ASSERT_EQ(game.messages.size(), 2);
    EXPECT_EQ(std::pair(game.messages[0].to, game.messages[0].message), std::pair(ann.id, Custom{"sum", "-3"}));
    EXPECT_EQ(std::pair(game.messages[1].to, game.messages[1].message), std::pair(PlayerId::Server, Custom{"asked"}));
    EXPECT_THAT(game.errors, ElementsAre("game.lua:5: secret"));
}

TEST(RulesScript, AVetoSeesIdsAndNoClientCanMakeItOverrun) {
    OfflineGame game(scripted(R"(
        function rules.allow(p, command)
            local body = command.type == "add_joint" and command.joint.b or command.body
            return body ~= world.body("ball").id
        end)"));
    const BodyId id = game.sim->find("ball")->id;
    game.run(1, [&] {
        game.runner->join(ann);
        for (const BodyRef& ball : std::vector<BodyRef>{id, "ball", default_name(id)}) {
            EXPECT_FALSE(game.runner->allow(ann.id, Impulse{ball}));
            EXPECT_FALSE(game.runner->allow(ann.id, AddJoint{{.a = "floor", .b = ball}}));
        }
        EXPECT_TRUE(game.runner->allow(ann.id, Impulse{std::string(1 << 20, 'x')}));
        EXPECT_TRUE(game.runner->allow(ann.id, Impulse{"floor"}));
    });
    EXPECT_THAT(game.errors, testing::IsEmpty());
}

TEST(RulesScript, AMistakeIsNamedWithItsLine) {
    for (const auto& [body, error] : std::initializer_list<std::pair<const char*, const char*>>{
             {"\nlocal x = nil + 1", "game.lua:3: attempt to perform arithmetic on a nil value"},
             {"error({})", "game.lua:2: raised a table value"},
             {R"(error("a\nb", 0))", R"(game.lua:2: a\x0ab)"},
             {R"(world.despawn("bal"))", R"(game.lua:2: despawn: no body named "bal")"},
             {R"(world.set{body = "ball", postion = {}})",
              R"(game.lua:2: unknown key "postion"; the nearest is "position")"},
             {R"(world.set{body = "ball", position = {0, 0/0, 0}})", "game.lua:2: position[2]: must be finite"},
             {R"(world.set{body = print})", "game.lua:2: body: must not be a function"},
             {R"(world.set("ball"))", "game.lua:2: world.set needs a table of the command's keys"},
             {R"(local t = {} t.t = t world.set(t))", "game.lua:2: a table holds itself, or is nested too deep"},
             {R"(world.set_value("k", "\255"))", "game.lua:2: a command's texts must be UTF-8"},
             {R"(world.send(nil, "hello"))", "game.lua:2: no player 0 is in this world"},
             {R"(world.broadcast(""))", "game.lua:2: topic: must not be empty"},
         }) {
        EXPECT_EQ(outcome_of(body), error);
    }
}

TEST(RulesScript, ATableIsReadByTheRulesOfJson) {
    for (const auto& [body, error] : std::initializer_list<std::pair<const char*, const char*>>{
             {R"(world.set{body = "ball", zz = 1, aa = 1, [7] = 1})", R"(unknown key "7"; the nearest is )"},
             {R"(world.set{body = "ball", zz = 1, aa = 1})", R"(unknown key "aa"; the nearest is )"},
             {R"(world.set{body = "ball", position = {}})", "position: must be [x, y, z], not an object"},
             {R"(world.set{body = "ball", position = {1, nil, 3}})", "position: must be [x, y, z], not an object"},
             {R"(world.set{body = "ball", position = {1, 2}})", "position: must be [x, y, z], not an array of 2"},
             {R"(world.set{body = "ball", position = {1, "2", 3}})", "position[1]: must be a number, not the string"},
             {R"(world.set{body = -1})", "body: must be a whole number from 0 to 18446744073709551615, not -1"},
             {R"(world.set{body = "ball", [true] = 1})", "must have strings or numbers as its keys"},
             {R"(world.set{body = "ball", ["\255"] = 1})", "a command's texts must be UTF-8"},
             {R"(world.spawn{shape = {type = "sphere"}})", "body.shape.radius: is required"},
             {R"(world.apply(setmetatable({}, {__index = {type = "despawn"}})))", "type: is required"},
         }) {
        EXPECT_THAT(outcome_of(body), StartsWith(std::string("game.lua:2: ") + error));
    }
    EXPECT_EQ(outcome_of(R"(world.force{body = "ball", force = vec(1, 0, 0), ticks = 6.0} print("ok"))"), "ok");
    EXPECT_EQ(outcome_of(R"(world.set{body = "ball", velocity = -vec(0.0, 1, 0)} print(world.body("ball").velocity))"),
              "(0, -1, 0)");
}

TEST(RulesScript, NestedListsOfATableAreRead) {
    // The ray falls 4 m, and meets the second triangle, which is at a height of 2 m, after 3 m.
    EXPECT_EQ(outcome_of(R"(world.spawn{motion = "static", shape = {type = "mesh", triangles = {{0, 1, 2}, {0, 2, 3}},
                                        vertices = {{10, 2, 0}, {10, 2, 4}, {14, 2, 4}, {14, 2, 0}}}}
                            print(world.ray_cast{from = {13, 5, 1}, to = {13, 1, 1}}.hit.t))"),
              "0.75");
}

TEST(RulesScript, AScriptThatCannotLoadSaysWhy) {
    EXPECT_EQ(load_error_of("\nfunction rules.tick( end"), "rules: game.lua:2: <name> or '...' expected near 'end'");
    EXPECT_EQ(load_error_of("function rules.joined() end"),
              R"(rules: game.lua: unknown rule "joined"; the nearest is "join")");
    EXPECT_THAT(load_error_of("world.tick()"), StartsWith("rules: game.lua:1: the world is not there"));
    EXPECT_THAT(load_error_of("while true do end"), StartsWith("rules: game.lua:1: over the limit"));
    EXPECT_THAT(load_error_of("\x1bLua"), HasSubstr("attempt to load a binary chunk"));
}

TEST(RulesScript, LinesAreThrottledAndChatterHidesNoError) {
    OfflineGame game(scripted("function rules.tick() for i = 1, 50 do print(i) end error('bad') end"));
    game.run(601);
    // A burst of ten seconds' worth, and ten seconds more.
    EXPECT_NEAR(static_cast<double>(game.printed.size()), 200, 1);
    EXPECT_NEAR(static_cast<double>(game.errors.size()), 20, 1);
    EXPECT_THAT(game.errors.back(), testing::MatchesRegex(R"(game.lua:1: bad \([56][0-9] more left out\))"));
}

TEST(RulesScene, NamesOnlyAScriptInItsFolder) {
    const ScriptFolder folder("-- nothing");
    EXPECT_EQ(folder.scene().script->source, "-- nothing");
    for (const auto& [name, error] : std::initializer_list<std::pair<std::string, const char*>>{
             {"../game.lua", "rules: must lie within the scene's folder"},
             {(folder.path() / "game.lua").string(), "rules: must lie within the scene's folder"},
             {"scene.json", "rules: must be the name of a .lua file"},
             {"absent.lua", "rules: absent.lua: "},
         }) {
        folder.write("scene.json", R"({"rules": ")" + name + "\"}");
        EXPECT_THAT(server::load_scene(folder.path() / "scene.json").error().message, HasSubstr(error));
    }
}

TEST(RulesScene, EveryScriptOfTheGalleryLoads) {
    for (const std::string& name : server::gallery_names()) {
        const server::Scene scene = server::gallery_scene(name).value();
        if (!scene.script) continue;
        OfflineGame game(scene);
        game.run(10, [&] { game.runner->join(ann); });
        EXPECT_THAT(game.errors, testing::IsEmpty()) << name;
    }
}

}  // namespace
}  // namespace tumble::test
