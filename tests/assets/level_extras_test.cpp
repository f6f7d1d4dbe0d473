#include "tests/assets/level_fixture.hpp"

namespace tumble::server {
namespace {

class LevelExtras : public LevelFixture {
protected:
    static std::string crate(const std::string& extras) {
        return R"({"name": "Crate", "mesh": 0, "extras": )" + extras + '}';
    }
    BodyDef with(const std::string& extras) { return only_body(crate(extras)); }
};

TEST_F(LevelExtras, KeysMayBeSpelledAsArtistsSpellThem) {
    const BodyDef body = with(R"({"MASS": 2, "Linear Damping": 0.5, "gravityScale": 0, "Tag": 7})");
    EXPECT_EQ(body.mass, 2);
    EXPECT_EQ(body.linear_damping, 0.5);
    EXPECT_EQ(body.gravity_scale, 0);
    EXPECT_EQ(body.tag, "7");
}

TEST_F(LevelExtras, ValuesMayBeTypedAsText) {
    for (const std::string half : {"0.5", R"("0.5")", R"(" .5 ")", R"("+5e-1")"})
        EXPECT_EQ(with(R"({"friction": )" + half + '}').friction, 0.5) << half;
    for (const std::string yes : {"true", "1", "1.0", R"("true")", R"("True")", R"("1")", R"("yes")"})
        EXPECT_TRUE(with(R"({"global": )" + yes + '}').global) << yes;
    for (const std::string no : {"false", "0", R"("FALSE")"})
        EXPECT_FALSE(with(R"({"enabled": )" + no + '}').enabled) << no;
    for (const std::string vector : {"[1, 0.5, 3]", R"("[1, 0.5, 3]")", R"("1, .5, 3")", R"x("(1,0.5,3)")x"})
        EXPECT_EQ(with(R"({"surface_velocity": )" + vector + '}').surface_velocity, (Vec3{1, 0.5, 3})) << vector;
    EXPECT_EQ(with(R"({"mass": 1, "lock_rotation": [1, 0, 1]})").lock_rotation, (Axes{true, false, true}));
    EXPECT_EQ(with(R"({"mass": 1, "lock_rotation": 1})").lock_rotation, (Axes{true, true, true}));
    EXPECT_EQ(with(R"({"mask": -2})").mask, 0xFFFF'FFFEU);
    EXPECT_EQ(with(R"({"layer": "0x10"})").layer, 16U);
    EXPECT_EQ(with(R"({"data": {"hp": 3}})").data, R"({"hp":3})");
    EXPECT_EQ(with(R"("{\"mass\": 4}")").mass, 4);
}

TEST_F(LevelExtras, NestedKeysFollow) {
    EXPECT_EQ(with(R"({"visible_to": "{\"Teams\": [\"red\"]}"})").visible_to, (Visibility{{}, {"red"}}));
    const BodyDef walker = only_body(R"({"mesh": 0, "scale": [0.5, 1, 0.5], "extras": {"character": {"grip": 1}}})");
    EXPECT_TRUE(walker.character.value().grip);
    EXPECT_EQ(walker.shape, Shape(Capsule{{0, -0.5, 0}, {0, 0.5, 0}, 0.5}));
    EXPECT_EQ(with(R"({"character": 1})").character, Character{});
    EXPECT_EQ(with(R"({"shape": {"type": "sphere", "radius": 3}})").shape, Shape(Sphere{3}));
}

TEST_F(LevelExtras, AMassMakesItDynamicUnlessAMotionIsGiven) {
    EXPECT_EQ(with(R"({"collider": "box"})").motion, Motion::Static);
    EXPECT_EQ(with(R"({"mass": 1})").motion, Motion::Dynamic);
    EXPECT_EQ(with(R"({"motion": "Dynamic"})").motion, Motion::Dynamic);
    EXPECT_EQ(with(R"({"mass": 1, "motion": "kinematic"})").motion, Motion::Kinematic);
}

TEST_F(LevelExtras, ANodesOwnReplaceThoseOfItsMesh) {
    gltf["meshes"][0]["extras"] = {{"Friction", 0.25}, {"restitution", 0.75}, {"targetNames", {"a"}}};
    const Level read = level(crate(R"({"friction": 0.5})"));
    EXPECT_EQ(read.bodies.at(0).friction, 0.5);
    EXPECT_EQ(read.bodies[0].restitution, 0.75);
    EXPECT_THAT(read.notes, IsEmpty());
}

TEST_F(LevelExtras, ABadValueNamesItsNodeAndKey) {
    for (const auto& [extras, problem] : std::vector<std::pair<std::string, std::string>>{
             {R"({"mass": "heavy"})", R"(mass: must be a number, not the string "heavy")"},
             {R"({"friction": "0,5"})", R"(friction: must be a number, not the string "0,5")"},
             {R"({"friction": -1})", "friction: must be"},
             {R"({"mass": 0})", "mass: must be"},
             {R"({"trigger": 2})", "trigger: must be true, false, 1 or 0"},
             {R"({"velocity": [1, 0, 0]})", "velocity: must be zero for a static body"},
             {R"({"collider": "cube"})", "collider: must be one of"},
             {R"({"collider": "mesh", "mass": 1})", "collider: cannot be"},
             {R"({"character": {"grp": 1}})", "character: unknown key"},
             {R"({"Mass": 1, "mass": 2})", R"("Mass" and "mass" are the same key)"}}) {
        EXPECT_THAT(refusal(crate(extras)), testing::StartsWith("node \"Crate\": " + problem));
    }
}

TEST_F(LevelExtras, UnknownKeysAreNotedInFewLines) {
    std::string nodes = R"({"name": "A", "mesh": 0, "extras": {"lod": 1}})";
    for (int i = 0; i < 200; ++i) nodes += R"(, {"mesh": 0, "extras": {"lod": 1, "id)" + std::to_string(i) + "\": 0}}";
    const Level read = level(nodes);
    EXPECT_EQ(read.notes.at(0), R"(node "A" and 200 more: the extra "lod" is not a body key)");
    EXPECT_EQ(read.notes.size(), 51U);
}

TEST_F(LevelExtras, AMarkerHasItsTagAndItsOtherExtrasAsJson) {
    const Level read =
        level(R"({"name": "S", "extras": {"Tag": "spawn", "group": "red", "at": [1, 2.5, {"a": null}]}})");
    EXPECT_EQ(read.markers.at(0).tag, "spawn");
    EXPECT_EQ(Json::parse(read.markers[0].data), Json::parse(R"({"group": "red", "at": [1, 2.5, {"a": null}]})"));
    EXPECT_THAT(read.notes, IsEmpty());
}

TEST_F(LevelExtras, APrefabsNodeIsAnInstanceAndItsPreviewIsLeftOut) {
    const Level read =
        level(R"({"name": "B", "translation": [1, 2, 3], "extras": {"Prefab": "barrel"}, "children": [1]},
        {"name": "Preview", "mesh": 0})");
    EXPECT_THAT(read.instances, ElementsAre(SpawnPrefab{"barrel", "B", {1, 2, 3}}));
    EXPECT_THAT(read.bodies, IsEmpty());
    EXPECT_THAT(read.markers, IsEmpty());
}

}  // namespace
}  // namespace tumble::server
