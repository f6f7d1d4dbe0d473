#include "tests/assets/level_fixture.hpp"

namespace tumble::server {
namespace {

using Levels = LevelFixture;

TEST_F(Levels, ALevelPlaysAsExported) {
    add_mesh(torus_mesh(1, 0.25));
    add_mesh(square_mesh());
    const Level read = level(R"(
        {"name": "Ground", "mesh": 0, "scale": [15, 0.5, 15], "translation": [0, -0.5, 0]},
        {"name": "Ice", "mesh": 0, "scale": [5, 0.05, 3], "translation": [8, 0.05, -8], "extras": {"friction": 0}},
        {"name": "Puck", "mesh": 0, "scale": [0.2, 0.1, 0.2], "translation": [4, 0.2, -8],
         "extras": {"mass": 1, "velocity": [1, 0, 0]}},
        {"name": "Crate", "mesh": 0, "scale": [0.5, 0.5, 0.5], "translation": [3, 3, 0], "extras": {"mass": 10}},
        {"name": "Tyre", "mesh": 1, "translation": [-3, 3, 0], "extras": {"mass": 20}},
        {"name": "Sheet", "mesh": 2, "translation": [0, 1, 8], "extras": {"mass": 1}},
        {"name": "Leaves", "mesh": 2, "translation": [3, 2, 0], "extras": {"collider": "none"}},
        {"name": "Goal", "mesh": 0, "scale": [1, 0.2, 1], "translation": [3, 1.5, 0],
         "extras": {"trigger": 1, "collider": "box", "tag": "goal"}},
        {"name": "Spawn", "translation": [5, 0, -5]})");
    EXPECT_THAT(read.notes, IsEmpty());
    EXPECT_THAT(read.markers, ElementsAre(Marker{"Spawn", {5, 0, -5}}));
    EXPECT_EQ(read.bodies[0].visual, "a.glb#Ground");

    const auto sim = simulate(read);
    physics::Workers workers;
    std::vector<std::string> entered;
    for (int tick = 0; tick < 240; ++tick) {
        for (const Event& event : sim->step(workers).events) {
            if (event.kind == EventKind::TriggerEnter)
                entered.push_back(sim->info(event.a).tag + sim->info(event.b).name);
        }
    }
    const auto state = [&](const std::string& name) { return sim->state(sim->find(name)->id); };
    EXPECT_THAT(entered, ElementsAre("goalCrate"));
    EXPECT_THAT(state("Crate").position, is_at(3, 0.5, 0, 0.02));
    EXPECT_THAT(state("Tyre").position, is_at(-3, 0.25, 0, 0.05));
    EXPECT_THAT(state("Sheet").position, is_at(0, 0, 8, 0.02));
    EXPECT_THAT(state("Puck").velocity, is_at(1, 0, 0, 0.01));
}

TEST_F(Levels, AnImportIsPlacedTurnedScaledAndPrefixed) {
    import = {"a.glb", {100, 0, 0}, {0, std::sqrt(0.5), 0, std::sqrt(0.5)}, 2, "east/"};
    const Level read = level(R"({"name": "A", "mesh": 0, "translation": [3, 0, 0]},
        {"name": "B", "mesh": 0, "translation": [0, 9, 0], "extras": {"mass": 1, "velocity": [1, 0, 0]}},
        {"name": "M", "translation": [0, 0, 1]})");
    EXPECT_THAT(names_of(read.bodies), ElementsAre("east/A", "east/B"));
    EXPECT_THAT(read.bodies[0].position, is_at(100, 0, -6));
    EXPECT_NEAR(read.bodies[0].rotation.y, std::sqrt(0.5), 1e-12);
    EXPECT_NEAR(volume_of(std::get<Mesh>(read.bodies[0].shape)), 64, 1e-4);
    EXPECT_THAT(read.bodies[1].velocity, is_at(0, 0, -1));
    EXPECT_EQ(read.markers.at(0).name, "east/M");
    EXPECT_THAT(read.markers[0].position, is_at(102, 0, 0));
    EXPECT_THAT(read.bodies[0].visual, testing::EndsWith("?scale=2#A"));
    EXPECT_THAT(read.body_nodes, ElementsAre(0b011));
    import.scale = 0;
    EXPECT_THAT(refusal(""), HasSubstr("scale: must be"));
}

TEST_F(Levels, AMirroredNodeKeepsItsRotationAndFacesOutward) {
    const BodyDef wall = only_body(R"({"mesh": 0, "rotation": [1, 0, 0, 0], "scale": [-0.5, -1, -3]})");
    EXPECT_EQ(wall.rotation, (Quat{1, 0, 0, 0}));
    EXPECT_NEAR(volume_of(std::get<Mesh>(wall.shape)), 12, 1e-5);
}

TEST_F(Levels, AShearedNodeHasItsTrueSurface) {
    // Turned an eighth about Z and then stretched along X, the cube is the rhombus |x| / 3 + |y| = sqrt(2).
    for (const std::string collider : {"mesh", "hull", "box"}) {
        const Level read = level(R"({"scale": [3, 1, 1], "children": [1]},
            {"name": "A", "mesh": 0, "rotation": [0, 0, 0.38268343, 0.92387953], "extras": {"collider": ")" +
                                 collider + "\"}}");
        EXPECT_THAT(hit(read, {1.5, 5, 0}, {1.5, 0, 0}), is_at(1.5, std::sqrt(2) - 0.5, 0, 1e-3)) << collider;
    }
}

TEST_F(Levels, APrimitiveFitsTheMeshsBounds) {
    add_mesh(torus_mesh(1, 0.25));
    const auto shape = [&](const std::string& collider, const std::string& rest) {
        return only_body(R"({"extras": {"collider": ")" + collider + "\"}, " + rest + '}').shape;
    };
    EXPECT_EQ(shape("box", R"("mesh": 0, "scale": [1, -2, 3])"), Shape(Box{{1, 2, 3}}));
    EXPECT_EQ(shape("Sphere", R"("mesh": 0, "scale": [2, 2, 2])"), Shape(Sphere{2}));
    EXPECT_EQ(shape("capsule", R"("mesh": 0, "scale": [1, 1, 3])"), Shape(Capsule{{0, 0, -2}, {0, 0, 2}, 1}));
    EXPECT_EQ(shape("cylinder", R"("mesh": 1)"), Shape(Cylinder{1.25, 0.25}));

    // A wheel whose axle is X, and a box whose origin is at its corner.
    const Level wheel = level(R"({"mesh": 0, "scale": [0.1, 1, 1], "extras": {"collider": "cylinder"}})");
    EXPECT_THAT(hit(wheel, {0, 5, 0.6}, {0, 0, 0.6}), is_at(0, 0.8, 0.6, 1e-3));
    add_mesh({{{0, 0, 0}, {0, 4, 0}, {2, 0, 6}}, {{0, 1, 2}}});
    const Compound offset = std::get<Compound>(shape("box", R"("mesh": 2)"));
    EXPECT_THAT(offset.children.items(), ElementsAre(CompoundChild{Box{{1, 2, 3}}, {1, 2, 3}}));
}

TEST_F(Levels, AHullOfTooManyCornersIsSimplified) {
    add_mesh(torus_mesh(0, 1, 100, 100));
    const Level read = level(R"({"name": "Ball", "mesh": 1, "extras": {"density": 1}})");
    EXPECT_LE(std::get<Hull>(read.bodies.at(0).shape).points.size(), 256U);
    const auto sim = simulate(read);
    const double sphere = 4 * std::numbers::pi / 3;
    EXPECT_THAT(sim->info(sim->find("Ball")->id).mass, AllOf(testing::Gt(0.95 * sphere), testing::Lt(sphere)));
}

TEST_F(Levels, AFlatDiscOfManyCornersCanBeDynamic) {
    add_mesh(torus_mesh(1, 0.25, 400, 2));
    const Level read = level(R"({"mesh": 1, "rotation": [0.3, 0.1, 0, 0.9486833], "extras": {"mass": 1}})");
    EXPECT_THAT(corners_of(std::get<Hull>(read.bodies.at(0).shape).points).second, is_at(1.25, 0.001, 1.25));
    EXPECT_NO_THROW(simulate(read));
}

TEST_F(Levels, ADynamicNodeIsOneCompoundOfTheMeshesBelowIt) {
    const Level read = level(R"(
        {"name": "Cart", "translation": [0, 10, 0], "extras": {"density": 1}, "children": [1, 3, 4, 5]},
        {"name": "Left", "mesh": 0, "translation": [-3, 0, 0], "children": [2],
         "extras": {"friction": 0.1, "tag": "x"}},
        {"name": "Top", "mesh": 0, "translation": [0, 3, 0], "extras": {"collider": "sphere"}},
        {"name": "Flag", "mesh": 0, "extras": {"collider": "none"}},
        {"name": "Load", "mesh": 0, "translation": [0, 9, 0], "extras": {"mass": 2}},
        {"name": "Seat"})");
    EXPECT_THAT(names_of(read.bodies), ElementsAre("Cart", "Load"));
    EXPECT_THAT(names_of(read.markers), ElementsAre("Seat"));
    EXPECT_THAT(read.notes, ElementsAre(HasSubstr(R"(node "Left": the extra "tag" is ignored)")));
    EXPECT_EQ(std::get<Compound>(read.bodies[0].shape).children[0].friction, 0.1);
    const auto sim = simulate(read);
    EXPECT_NEAR(sim->find("Cart")->mass, 8 + 4 * std::numbers::pi / 3, 1e-3);
    EXPECT_THAT(hit(read, {-3, 20, 0}, {-3, 0, 0}), is_at(-3, 14, 0, 1e-3));
}

TEST_F(Levels, AKinematicNodeCarriesTheMeshesBelowIt) {
    const BodyDef lift = only_body(R"({"mesh": 0, "extras": {"motion": "kinematic"}, "children": [1]},
        {"mesh": 0, "translation": [4, 0, 0], "extras": {"friction": 0}})");
    const Mesh& mesh = std::get<Mesh>(lift.shape);
    EXPECT_THAT(corners_of(mesh.vertices).second, is_at(5, 1, 1));
    EXPECT_EQ(mesh.materials[mesh.triangle_materials[0]].friction, std::nullopt);
    EXPECT_EQ(mesh.materials[mesh.triangle_materials[23]].friction, 0);
}

TEST_F(Levels, ANodeKeepsItsExtrasWhenItsMeshIsMovedToABareChild) {
    const Level read = level(R"({"name": "Ice", "translation": [0, 5, 0], "extras": {"friction": 0}, "children": [1]},
        {"mesh": 0, "scale": [2, 2, 2], "translation": [1, 0, 0]})");
    EXPECT_THAT(names_of(read.bodies), ElementsAre("Ice"));
    EXPECT_THAT(read.markers, IsEmpty());
    EXPECT_EQ(read.bodies[0].friction, 0);
    EXPECT_THAT(hit(read, {9, 5, 0}, {0, 5, 0}), is_at(3, 5, 0));
}

TEST_F(Levels, NodesWithOneMeshAndScaleShareTheirLists) {
    const Level read = level(R"({"mesh": 0, "scale": [2, 1, 1]},
        {"mesh": 0, "scale": [2, 0.99999994, 1], "rotation": [0.1, 0.2, 0.3, 0.92736185], "translation": [7, 8, 9]},
        {"mesh": 0, "scale": [3, 1, 1]},
        {"mesh": 0, "extras": {"mass": 1}}, {"mesh": 0, "translation": [9, 0, 0], "extras": {"mass": 2}})");
    const auto mesh = [&](int i) { return std::get<Mesh>(read.bodies.at(i).shape); };
    EXPECT_EQ(mesh(0).vertices.data(), mesh(1).vertices.data());
    EXPECT_NE(mesh(0).vertices.data(), mesh(2).vertices.data());
    EXPECT_EQ(mesh(0).triangles.data(), mesh(2).triangles.data());
    EXPECT_EQ(std::get<Hull>(read.bodies[3].shape).points.data(), std::get<Hull>(read.bodies[4].shape).points.data());
}

TEST_F(Levels, AnyNodeNameLoads) {
    const std::string long_name(300, 'x');
    const Level read = level(R"({"mesh": 0, "name": "A"}, {"mesh": 0, "name": "A"}, {"mesh": 0, "name": "A.2"},
        {"mesh": 0}, {"mesh": 0, "name": "#1"}, {"mesh": 0, "name": "a\nb"}, {"name": "S"}, {"name": "S"},
        {"mesh": 0, "name": ")" +
                             long_name + R"(1"}, {"mesh": 0, "name": ")" + long_name + "2\"}");
    EXPECT_THAT(names_of(read.bodies), ElementsAre("A", "A.3", "A.2", "node3", "_1", "a\\x0ab",
                                                   long_name.substr(0, 128), long_name.substr(0, 120) + ".2"));
    EXPECT_THAT(names_of(read.markers), ElementsAre("S", "S.2"));
    EXPECT_EQ(read.bodies[1].visual, "a.glb#/nodes/1");
    EXPECT_EQ(read.bodies[4].visual, "a.glb##1");
    EXPECT_NO_THROW(simulate(read));
}

TEST_F(Levels, AMeshWithNoAreaMakesANoteAndNoBody) {
    primitive(add_mesh(cube_mesh()))["mode"] = 1;
    add_mesh({{{0, 0, 0}, {1, 0, 0}, {2, 0, 0}}, {{0, 1, 2}, {0, 0, 1}}});
    const Level read = level(R"({"name": "Wire", "mesh": 1}, {"name": "Line", "mesh": 2},
        {"name": "Hidden", "mesh": 0, "scale": [0, 0, 0], "extras": {"mass": 1}},
        {"name": "Flattened", "mesh": 0, "scale": [1, 0, 1]})");
    EXPECT_THAT(names_of(read.bodies), ElementsAre("Flattened"));
    EXPECT_THAT(read.notes, ElementsAre(HasSubstr("\"Wire\": its mesh has no triangles"),
                                        HasSubstr("\"Line\" and 1 more: it has no collider")));
    EXPECT_THAT(hit(read, {0.5, 1, 0}, {0.5, -1, 0}), is_at(0.5, 0, 0));
}

TEST_F(Levels, TheDefaultSceneIsImportedOrElseTheFirst) {
    const std::string nodes = R"({"name": "A", "mesh": 0}, {"name": "B", "mesh": 0}, {"children": [2]})";
    EXPECT_THAT(refusal(nodes), HasSubstr("node 2 is in or below a cycle"));
    gltf["scenes"] = Json::parse(R"([{"nodes": [0]}, {"nodes": [1]}, {"nodes": [2]}])");
    EXPECT_EQ(only_body(nodes).name, "A");
    gltf["scene"] = 1;
    EXPECT_EQ(only_body(nodes).name, "B");
    gltf["scene"] = 2;
    EXPECT_THAT(refusal(nodes), HasSubstr("node 2 has two parents"));
}

TEST_F(Levels, ALevelPastALimitIsRefusedBeforeItsDataIsRead) {
    max_bodies = 2;
    EXPECT_THAT(refusal(R"({"mesh": 0}, {"mesh": 0}, {"mesh": 0})"), HasSubstr("passes the limit of 2 bodies"));
    // Reading these indices would give another error, since the buffer does not hold them.
    max_bodies = 10;
    gltf["accessors"][1]["count"] = 3 * 6'000'000;
    EXPECT_THAT(refusal(R"({"mesh": 0}, {"mesh": 0}, {"mesh": 0})"), HasSubstr("past the end"));
    EXPECT_THAT(refusal(R"({"mesh": 0}, {"mesh": 0, "scale": [2, 2, 2]}, {"mesh": 0, "scale": [3, 3, 3]})"),
                HasSubstr("passes the limit of 16777216 triangles"));
    gltf["accessors"][1]["count"] = 3 * 9'000'000;
    EXPECT_THAT(refusal(R"({"mesh": 0})"), HasSubstr("passes the limit of 8388608 triangles in one shape"));

    std::string many = R"({"asset": {}, "nodes": [{})";
    for (int i = 0; i < 1'000'000; ++i) many += ",{}";
    folder.write("many.gltf", many + "]}");
    EXPECT_THAT(read_level({"many.gltf"}, folder.path(), "", 10).error().message, HasSubstr("1000000 nodes"));
}

}  // namespace
}  // namespace tumble::server
