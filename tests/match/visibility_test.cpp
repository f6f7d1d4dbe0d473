#include "tests/host/game_bodies.hpp"
#include "tests/match/fixture.hpp"
#include "tests/match/traces.hpp"

namespace tumble::test {
namespace {

using testing::Contains;
using testing::Not;

/// Only the team "red" may see the bodies whose names start with "secret". They bounce among the others, set off a
/// trigger, carry a character, are joined, edited and labelled, and come and go.
class Hiding : public Match {
protected:
    Hiding() {
        scenes.write("main.json", R"({"rules": "game.lua",
          "world": {"keep_bodies": true, "bounds": {"min": [-50, -5, -50], "max": [50, 50, 50]}},
          "bodies": [
            {"name": "floor", "shape": {"type": "box", "half_extents": [9, 0.5, 9]}, "position": [0, -0.5, 0], "motion": "static"},
            {"name": "zone", "shape": {"type": "sphere", "radius": 1}, "motion": "static", "trigger": true},
            {"name": "ball", "shape": {"type": "sphere", "radius": 0.4}, "position": [1, 2, 0], "restitution": 1},
            {"name": "crate", "shape": {"type": "box", "half_extents": [0.5, 0.5, 0.5]}, "position": [-2, 0.5, 2]},
            {"name": "secret ball", "shape": {"type": "sphere", "radius": 0.3}, "position": [0, 3, 0], "restitution": 1,
             "visible_to": {"teams": ["red"]}, "global": true, "tag": "secret tag", "visual": "secret visual"},
            {"name": "secret lid", "shape": {"type": "box", "half_extents": [0.4, 0.1, 0.4]}, "position": [-2, 1.1, 2],
             "visible_to": {"teams": ["red"]}},
            {"name": "secret deck", "shape": {"type": "box", "half_extents": [1, 0.2, 1]}, "position": [3, 0.2, 3],
             "motion": "static", "visible_to": {"teams": ["red"]}},
            {"name": "guard", "shape": {"type": "capsule", "start": [0, 0.3, 0], "end": [0, 1, 0], "radius": 0.3},
             "position": [3, 0.6, 3], "character": {}}],
          "joints": [{"name": "secret rope", "type": "distance", "a": "ball", "b": "secret ball",
                      "anchor_a": [1, 2, 0], "anchor_b": [0, 3, 0], "limits": [0, 30]}]})");
        scenes.write("game.lua", R"(
            local function secret(position, owner)
              return world.spawn({shape = {type = "sphere", radius = 0.2}, position = position, data = "secret data",
                                  visible_to = {teams = {"red"}}}, owner)
            end
            function rules.join(player)
              if player.name == "spy" then secret({2, 1, -2}, player) end
            end
            function rules.tick(tick)
              world.draw_line({0, 0, 0}, world.body("secret ball").position, 0xff0000)
              if tick % 30 ~= 0 then return end
              world.set_data("secret ball", "secret " .. tick)
              world.set({body = "secret ball", friction = tick % 60 / 60, visual = "secret " .. tick})
              world.move({body = "guard", velocity = {tick % 60 == 0 and 0.2 or -0.2, 0, 0}})
              world.despawn(secret({0, 5, 0}))
              if state.last then world.despawn(state.last) end
              state.last = secret({0.5, 0.2, 0.5})
              -- This one breaks its joint, and falls out of the world.
              world.add_joint({type = "fixed", a = secret({20, -4, 0}), anchor = {20, -4, 0}, break_force = 1})
            end
            function rules.message(player, topic, data)
              if topic == "team" then world.set_team(player, data) end
              if topic == "hide" then world.set({body = data, visible_to = {teams = {"red"}, players = {}}}) end
              if topic == "show" then world.set({body = data, visible_to = {players = {player.id}}}) end
              if topic == "open" then world.set({body = data, remove = {"visible_to"}}) end
            end)");
        serve();
    }

    Seat& enter(const std::string& team, const JoinWorld& terms = {}, Traces* traces = nullptr,
                Transport transport = Transport::Tcp) {
        Seat& seat = connect(++accounts_, {.claims = {{"team", team}}}, transport);
        if (traces != nullptr) seat.tap = std::bind_front(&Traces::take, traces);
        return join(seat, terms);
    }

    /// Runs every query at the hidden bodies. Returns the name of what a ray down through the lid hits.
    static std::string probe(Seat& seat) {
        const Vec3 above{-2, 5, 2}, below{-2, -1, 2};
        seat.run(RayCast{above, below, true});
        seat.run(RayCast{.from = above, .to = below, .moment = 1});
        seat.run(ShapeCast{Sphere{0.1}, above, below});
        seat.run(Overlap{.shape = Sphere{40}, .triggers = true});
        for (const char* body : {"crate", "floor", "guard"}) seat.run(Contacts{body});
        return seat.client.replica().find(seat.run(RayCast{above, below}).hit.value().body)->info.name;
    }

    static std::set<BodyId> public_bodies(const Seat& seat) {
        std::set<BodyId> bodies{BodyId::None};
        for (const char* name : {"floor", "zone", "ball", "crate", "guard"}) bodies.insert(seat.body(name).info.id);
        return bodies;
    }

private:
    std::uint64_t accounts_ = 0;
};

TEST_F(Hiding, NoByteThatAClientReceivesHasATraceOfAHiddenBody) {
    const JoinWorld everything{.filter = {.everywhere = true}, .predict = true};
    const std::array<JoinWorld, 3> terms{everything, {.packed = true}, {.packed = true, .view = {.radius = 6}}};
    std::array<Traces, 6> blue;
    Traces red;
    std::vector<Seat*> seats;
    Seat& ally = enter("red", {.packed = true}, &red);
    for (std::size_t i = 0; i < blue.size(); ++i) {
        rig().client_versions = i < terms.size() ? ProtocolVersions{} : ProtocolVersions{1, 1};
        seats.push_back(&enter("blue", terms[i % terms.size()], &blue[i]));
    }
    Seat& spy = join(connect(99, {.name = "spy"}));
    run(2s);
    spy.client.close();
    for (Seat* seat : seats) EXPECT_EQ(probe(*seat), "crate");
    EXPECT_EQ(probe(ally), "secret lid");
    run(2s);

    for (std::size_t i = 0; i < blue.size(); ++i) {
        EXPECT_EQ(blue[i].bodies, public_bodies(ally)) << i;
        EXPECT_THAT(blue[i].joints, testing::Each(JointId::None)) << i;
        EXPECT_EQ(blue[i].bytes.find("secret"), std::string::npos) << i;
        EXPECT_EQ(seats[i]->client.replica().world().bodies, 5U);
        EXPECT_GT(seats[i]->events.size(), 2U);
        EXPECT_GT(seats[i]->client.counters().checksums, 10U);
        EXPECT_EQ(seats[i]->client.counters().mismatches, 0U);
    }
    // The same reading of an ally's stream finds it all.
    EXPECT_GT(red.bodies.size(), 40U);
    EXPECT_GT(red.joints.size(), 10U);
    for (const char* text : {"secret ball", "secret tag", "secret data", "secret rope"})
        EXPECT_THAT(red.bytes, HasSubstr(text));
    for (const EventKind kind : {EventKind::TriggerEnter, EventKind::JointBreak, EventKind::OutOfBounds})
        EXPECT_THAT(ally.events, Contains(testing::Field(&Event::kind, kind)));
    EXPECT_EQ(ally.client.counters().mismatches, 0U);
}

TEST_F(Hiding, AHiddenBodyIsRefusedAsOneThatDoesNotExist) {
    const BodyId id = enter("red").body("secret ball").info.id;
    Seat& seat = enter("blue");
    const std::string none = "no body with id " + id_text(id);
    EXPECT_EQ(seat.run(Impulse{id, {1, 0, 0}, Vec3{900, 0, 0}}).error, none);
    EXPECT_EQ(seat.run(Contacts{"secret ball"}).error, R"(no body named "secret ball")");
    EXPECT_EQ(seat.run(RayCast{.ignore = id}).error, "ignore: " + none);
    EXPECT_EQ(seat.run(JointState{"secret rope"}).error, R"(no joint named "secret rope")");
    EXPECT_EQ(seat.await(seat.client.set_view({.body = id})).error, "body: " + none);
    seat.client.drive(id);
    seat.client.set_input({.move = {1, 0, 0}});
    run(1s);
    EXPECT_EQ(seat.client.input_report().value().refusal, "body: " + none);

    BodyDef cloak = ball("cloak", {5, 1, -5});
    cloak.visible_to.emplace();
    EXPECT_EQ(seat.run(Spawn{cloak}).error, "only admins may say who sees a body");
}

TEST_F(Hiding, WhoSeesWhatChangesAtOnce) {
    Traces traces;
    Seat& seat = enter("blue", {.packed = true}, &traces);
    Seat& lossy = enter("blue", {.packed = true}, nullptr, Transport::Udp);
    lossy.down.conditions.loss = 0.2;
    const BodyId ball = seat.body("ball").info.id;
    for (Seat* one : {&lossy, &seat}) {
        EXPECT_EQ(say(*one, {"team", "red"}), "");
        EXPECT_TRUE(one->sees("secret ball"));
        EXPECT_EQ(one->client.replica().joints().size(), 1U);
        run(500ms);
        EXPECT_EQ(say(*one, {"team", "blue"}), "");
        EXPECT_EQ(one->client.replica().size(), 5U);
        EXPECT_EQ(one->client.replica().joints().size(), 0U);
    }
    std::set<BodyId> allowed = public_bodies(seat);
    allowed.erase(ball);
    EXPECT_EQ(say(seat, {"hide", "ball"}), "");
    EXPECT_FALSE(seat.sees("ball"));
    traces.forget();
    run(2s);
    EXPECT_THAT(traces.bodies, testing::IsSubsetOf(allowed));

    EXPECT_EQ(say(seat, {"show", "ball"}), "");
    run(1s);
    EXPECT_TRUE(seat.sees("ball"));
    EXPECT_FALSE(lossy.sees("ball"));
    EXPECT_EQ(say(seat, {"open", "ball"}), "");
    run(2s);
    EXPECT_TRUE(lossy.sees("ball"));
    for (const Seat* one : {&lossy, &seat}) EXPECT_EQ(one->client.counters().mismatches, 0U);

    serve();
    EXPECT_EQ(join(connect(50, {})).client.replica().size(), 5U);
}

TEST_F(Hiding, AnOwnerSeesItsBodyUntilItLeavesItBehind) {
    Seat& spy = join(connect(99, {.name = "spy"}));
    EXPECT_EQ(spy.client.replica().size(), 6U);
    EXPECT_EQ(spy.await(spy.client.leave()).error, "");
    // It is given another, and no longer sees the first.
    EXPECT_EQ(join(spy).client.replica().size(), 6U);
}

TEST_F(Hiding, AnAdminSeesAllAndAloneGetsTheRulesLines) {
    Seat& player = enter("red");
    Seat& admin = join(connect(50, {Role::Admin}), {.debug_lines = true});
    std::vector<DebugLine> lines;
    admin.client.on.debug_lines = [&](const DebugLines& drawn) { lines = drawn.lines; };
    player.client.on.debug_lines = [](const DebugLines& /*drawn*/) { ADD_FAILURE(); };
    EXPECT_EQ(player.await(player.client.join({.debug_lines = true})).error, "debug_lines: is only for admins");
    EXPECT_TRUE(admin.sees("secret ball"));
    ASSERT_EQ(lines.size(), 1U);
    EXPECT_EQ(lines[0].color, 0xFF0000U);
}

TEST_F(Match, TheRulesFixAPlayersView) {
    scenes.write("main.json", R"({"rules": "game.lua", "world": {"fixed_views": true}, "bodies": [
        {"name": "floor", "shape": {"type": "plane"}},
        {"name": "near", "shape": {"type": "sphere", "radius": 1}, "position": [0, 1, 5]},
        {"name": "far", "shape": {"type": "sphere", "radius": 1}, "position": [90, 1, 0], "data": "the enemy's plans"}]})");
    scenes.write("game.lua", R"(
        function rules.join(player)
          local own = world.spawn({name = "own", shape = {type = "sphere", radius = 1}, position = {0, 1, 0}}, player)
          world.set_view(player, {body = own, radius = 20})
        end
        function rules.message() world.set({body = "own", position = {85, 1, 0}}) end)");
    serve();
    Traces traces;
    Seat& seat = connect(1, {});
    seat.tap = std::bind_front(&Traces::take, &traces);
    join(seat, {.view = {.radius = 5, .center = {90, 0, 0}}});
    EXPECT_THAT(seat.await(seat.client.set_view({})).error, HasSubstr("rules choose"));
    run(1s);
    EXPECT_TRUE(seat.sees("floor") && seat.sees("own") && seat.sees("near"));
    EXPECT_THAT(traces.bytes, Not(HasSubstr("plans")));
    EXPECT_EQ(say(seat, {"go"}), "");
    run(1s);
    EXPECT_TRUE(seat.sees("far") && !seat.sees("near"));
}

TEST_F(Hiding, APredictingPlayerLearnsNothingOfTheHiddenBodiesThatItTouches) {
    Traces blue;
    Seat& seat = enter("blue", {.predict = true}, &blue);
    Seat& ghost = enter("red");
    const BodyId hidden = ghost.run(Spawn{walker("secret player", {-3.2, 0, 2})}).body;
    say(ghost, {"hide", "secret player"});
    ghost.client.set_input({.jump = 1});
    run(500ms);
    blue.forget();
    std::set<BodyId> known = public_bodies(seat);
    known.insert(seat.run(Spawn{walker("visitor", {-2, 1.3, 2})}).body);
    seat.client.set_input({});
    ghost.client.set_input({.move = {0, 0, 0.1}, .jump = 1});
    run(2s);
    EXPECT_THAT(seat.client.input_log().driver.value().bodies, testing::SizeIs(testing::Ge(2)));
    EXPECT_TRUE(ghost.sees("secret player") && !known.contains(hidden));
    EXPECT_THAT(blue.bodies, testing::IsSubsetOf(known));
    EXPECT_THAT(blue.joints, testing::Each(JointId::None));
}

}  // namespace
}  // namespace tumble::test
