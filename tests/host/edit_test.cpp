// What clients hear of edited bodies and of water, in each version of the protocol.

#include "tests/host/game_bodies.hpp"
#include "tests/host/replica_helpers.hpp"

namespace tumble::test {
namespace {

using testing::ElementsAre;

constexpr PlayerId first_player{1};

/// Notes each body that comes, is edited or leaves the view.
void tell_story(Seat& seat, std::vector<std::string>& story) {
    seat.client.on.spawned = [&](const ReplicaBody& body) { story.push_back('+' + body.info.name); };
    seat.client.on.edited = [&](const ReplicaBody& body) { story.push_back('~' + body.info.name); };
    seat.client.on.left_view = [&](const ReplicaBody& body) { story.push_back('-' + body.info.name); };
}

TEST(Edits, ArriveOnceEachAndInOrderUnderLoss) {
    Rig rig(weightless_scene());
    Seat& actor = rig.join(Transport::Tcp, {});
    Seat& seat = rig.join(Transport::Udp, {.round_trip = 100ms, .jitter = 40ms, .loss = 0.3}, {.packed = true});
    std::vector<double> radii;
    std::vector<double> expected;
    seat.client.on.edited = [&](const ReplicaBody& body) { radii.push_back(std::get<Sphere>(body.info.shape).radius); };
    const BodyId id = actor.run(Spawn{ball("ball", {})}).body;
    for (int i = 1; i <= 40; ++i) {
        ASSERT_TRUE(actor.run(Set{.body = id, .shape = Sphere{expected.emplace_back(1 + i % 3)}}).ok());
        EXPECT_EQ(actor.body("ball").info.shape, Shape(Sphere{expected.back()}));
    }
    rig.run(4s);
    EXPECT_EQ(radii, expected);
    EXPECT_EQ(seat.body("ball").info.id, id);
    EXPECT_EQ(seat.client.counters().mismatches, 0U);
}

TEST(Edits, EachClientHearsOnlyWhatItCanUse) {
    Rig rig(weightless_scene());
    Seat& actor = rig.join(Transport::Tcp, {});
    actor.run(Spawn{ball("a", {})});
    std::array<Seat*, 4> seats{};
    std::array<std::vector<std::string>, 4> stories;
    for (std::size_t i = 0; i < seats.size(); ++i) {
        seats[i] = &join_in_version(rig, i < 2 ? 2 : 1, usual_link, {.predict = i % 2 == 1});
        tell_story(*seats[i], stories[i]);
    }
    const auto told_of = [&](const Set& set) {
        EXPECT_EQ(actor.run(set).error, "");
        rig.run(300ms);
        std::vector<std::string> told;
        told.reserve(stories.size());
        for (auto& story : stories) told.push_back(testing::PrintToString(std::exchange(story, {})));
        return told;
    };
    const std::string nothing = "{}", edit = R"({ "~a" })", again = R"({ "-a", "+a" })";
    EXPECT_THAT(told_of({.body = "a", .shape = Box{{1, 1, 1}}}), ElementsAre(edit, edit, again, again));
    EXPECT_THAT(told_of({.body = "a", .friction = 0.1, .tag = "x"}), ElementsAre(nothing, edit, nothing, again));
    EXPECT_THAT(told_of({.body = "a", .group = 3}), ElementsAre(nothing, edit, nothing, nothing));
    EXPECT_THAT(told_of({.body = "a", .enabled = false}), ElementsAre(edit, edit, nothing, again));
    EXPECT_FALSE(seats[0]->body("a").enabled());
    EXPECT_EQ(seats[1]->body("a").info.traits, (BodyTraits{.friction = 0.1, .enabled = false, .group = 3}));
    EXPECT_EQ(seats[2]->body("a").info.traits, std::nullopt);
    EXPECT_EQ(seats[3]->body("a").info.traits, (BodyTraits{.friction = 0.1, .gravity_scale = 0, .mask = 0}));
}

TEST(Edits, TheViewFollowsSizeGlobalAndOwner) {
    const auto at = [](Tick second, Set set) { return server::ScheduledCommand{60 * second, {}, std::move(set)}; };
    Rig rig(weightless_scene(
        {ball("far", {60, 0, 0})},
        {at(2, {.body = "far", .shape = Sphere{55}}), at(3, {.body = "far", .shape = Sphere{1}}),
         at(4, {.body = "far", .global = true}), at(5, {.body = "far", .global = false}),
         at(6, {.body = "far", .owner = first_player}), at(7, {.body = "far", .owner = PlayerId::Server})}));
    Seat& seat = rig.join(Transport::Udp, usual_link, {.packed = true, .view = {.radius = 10}});
    ASSERT_EQ(seat.client.player(), first_player);
    for (Tick second = 1; second <= 7; ++second) {
        ASSERT_TRUE(rig.run_until([&] { return rig.ticks() >= 60 * second + 40; }));
        EXPECT_EQ(seat.sees("far"), second % 2 == 0) << second;
    }
    EXPECT_EQ(seat.client.counters().mismatches, 0U);
}

TEST(Edits, JointsGoToTheNewOwnerOfTheirBodyEvenOutOfView) {
    server::Scene scene = weightless_scene({ball("a", {90, 0, 0}), ball("b", {92, 0, 0})},
                                           {{120, {}, Set{.body = "a", .owner = first_player}}});
    scene.joints = {{"of a", "a", "b", GenericJoint{{91, 0, 0}}}, {"of b", "b", "a", BallJoint{{91, 0, 0}}}};
    Rig rig(scene);
    const JoinWorld terms{.view = {.radius = 10}};
    const std::array seats{&join_in_version(rig, 2, usual_link, terms), &join_in_version(rig, 2, usual_link, terms),
                           &join_in_version(rig, 1, usual_link, terms)};
    rig.run(3s);
    for (const Seat* seat : seats) {
        std::vector<PlayerId> owners;
        for (const auto& [id, joint] : seat->client.replica().joints()) owners.push_back(joint.owner);
        EXPECT_THAT(owners, ElementsAre(first_player, PlayerId::Server));
        EXPECT_EQ(seat->client.replica().joints().begin()->second.kind,
                  seat == seats[2] ? JointKind::Ball : JointKind::Generic);
    }
    EXPECT_EQ(seats[0]->body("a").info.owner, first_player);
    EXPECT_FALSE(seats[1]->sees("a"));
}

TEST(Edits, ABodyThatIsEditedAsItIsSpawnedComesOnceAsItEndsUp) {
    Rig rig(weightless_scene({}, {{60, {}, Spawn{ball("a", {})}},
                                  {60, {}, AddJoint{{.a = "a", .type = BallJoint{}}}},
                                  {60, {}, Set{.body = "a", .shape = Sphere{2}, .owner = first_player}}}));
    Seat& seat = rig.join(Transport::Udp);
    std::vector<std::string> story;
    tell_story(seat, story);
    rig.run(2s);
    EXPECT_THAT(story, ElementsAre("+a"));
    EXPECT_EQ(seat.body("a").info.shape, Shape(Sphere{2}));
    EXPECT_EQ(seat.client.replica().joints().begin()->second.owner, first_player);
}

TEST(Edits, ALargeShapeFollowsItsEditUnlessAnotherOvertakesIt) {
    const auto terrain = [](float height) {
        return HeightField{std::vector<std::vector<float>>(60, std::vector<float>(60, height))};
    };
    Rig rig(weightless_scene({{.name = "land", .shape = Sphere{1}, .motion = Motion::Static}},
                             {{60, {}, Set{.body = "land", .shape = terrain(1)}},
                              {70, {}, Set{.body = "land", .shape = Sphere{2}}},
                              {80, {}, Set{.body = "land", .shape = terrain(2)}}}));
    Seat& seat = rig.join(Transport::Udp, usual_link, {.budget = 10'000});
    std::vector<std::pair<bool, Shape>> seen;
    seat.client.on.edited =
        seat.client.on.shaped = [&](const ReplicaBody& body) { seen.emplace_back(body.has_shape, body.info.shape); };
    rig.run(6s);
    EXPECT_EQ(seen, (decltype(seen){{false, Sphere{1}}, {true, Sphere{2}}, {false, Sphere{2}}, {true, terrain(2)}}));
}

TEST(Edits, APredictingClientKnowsExactlyWhereABodyBecameStatic) {
    const Vec3 place{0.12345, 0.00071, 3};
    Rig rig(
        weightless_scene({ball("a", {})}, {{60, {}, Set{.body = "a", .position = place, .motion = Motion::Static}}}));
    Seat& seat = rig.join(Transport::Udp, usual_link, {.packed = true, .predict = true});
    rig.run(2s);
    EXPECT_EQ(seat.body("a").info.motion, Motion::Static);
    EXPECT_LT(apart(seat.body("a").state().position, place), 1e-9);
    EXPECT_EQ(seat.client.counters().mismatches, 0U);
}

TEST(Edits, WaterComesOnJoiningAndWhenItChanges) {
    const Water sea{.min = {0, 0, 0}, .max = {9, 1, 9}, .name = "sea"};
    const Water pool{.min = {-5, 0, 0}, .max = {-1, 1, 1}, .flow = {1, 0, 0}};
    server::Scene scene = weightless_scene(
        {}, {{120, {}, AddField{pool}}, {130, {}, AddField{Drag{1, "air"}}}, {140, {}, RemoveField{"sea"}}});
    scene.fields = {sea};
    Rig rig(scene);
    Seat& seat = rig.join(Transport::Udp);
    Seat& old = join_in_version(rig, 1, usual_link, {});
    EXPECT_THAT(seat.client.replica().water(), ElementsAre(sea));
    std::vector<std::vector<Water>> changes;
    seat.client.on.water = old.client.on.water = [&](const std::vector<Water>& water) { changes.push_back(water); };
    rig.run(3s);
    EXPECT_THAT(changes, ElementsAre(ElementsAre(sea, pool), ElementsAre(pool)));
    EXPECT_THAT(rig.join(Transport::Tcp).client.replica().water(), ElementsAre(pool));
    EXPECT_THAT(old.client.replica().water(), ElementsAre());
}

TEST(Edits, ANewClientPlaysOnAServerOfVersion1) {
    Rig rig(scene_with_floor(), {.protocol_versions = {.newest = 1}});
    Seat& seat = rig.join(Transport::Udp, usual_link, {.packed = true});
    ASSERT_TRUE(seat.run(Spawn{walker("me", {0, 1, 0})}).ok());
    rig.run(2s);
    EXPECT_EQ(seat.client.agreed_version(), 1U);
    EXPECT_TRUE(seat.body("me").state().grounded);
    EXPECT_EQ(seat.body("me").state().ground, BodyId::None);
    EXPECT_EQ(seat.client.counters().mismatches, 0U);
}

}  // namespace
}  // namespace tumble::test
