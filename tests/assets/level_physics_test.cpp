// The expected values are those of the extensions' specifications.

#include "tests/assets/level_fixture.hpp"

namespace tumble::server {
namespace {

class LevelPhysics : public LevelFixture {
protected:
    /// A node with KHR_physics_rigid_bodies. `rest` is further keys of the node, each followed by a comma.
    static std::string khronos(const std::string& physics, const std::string& rest = "") {
        return '{' + rest + R"("extensions": {"KHR_physics_rigid_bodies": {)" + physics + "}}}";
    }
    static std::string omi(const std::string& physics, const std::string& rest = "") {
        return '{' + rest + R"("extensions": {"OMI_physics_body": {)" + physics + "}}}";
    }

    void set_shapes(const std::string& list) {
        for (const char* name : {"KHR_implicit_shapes", "OMI_physics_shape"})
            gltf["extensions"][name]["shapes"] = Json::parse('[' + list + ']');
    }

    LevelPhysics() { set_shapes(R"({"type": "box", "box": {"size": [1, 2, 3]}}, {"type": "trimesh", "mesh": 0})"); }

    const std::string first_shape = R"("collider": {"geometry": {"shape": 0}})";
};

TEST_F(LevelPhysics, AGodotBodyIsItsShapesAndNotItsMeshes) {
    const Level read = level(omi(R"("motion": {"type": "dynamic", "linearVelocity": [1, 0, 0]})",
                                 R"("name": "Crate", "translation": [0, 5, 0], "children": [1, 2],)") +
                             ',' + omi(R"("collider": {"shape": 0})") + R"(, {"name": "Looks", "mesh": 0})");
    ASSERT_THAT(names_of(read.bodies), ElementsAre("Crate"));
    EXPECT_EQ(read.bodies[0].shape, Shape(Box{{0.5, 1, 1.5}}));
    EXPECT_EQ(read.bodies[0].mass, 1);
    EXPECT_EQ(read.bodies[0].velocity, (Vec3{1, 0, 0}));
    EXPECT_THAT(read.markers, IsEmpty());
    EXPECT_THAT(read.notes, ElementsAre(HasSubstr("\"Looks\": its mesh is only drawn")));
}

TEST_F(LevelPhysics, StaticCollidersAreOneBodyUnlessOneIsAMesh) {
    const auto wall = [&](const std::string& second) {
        return level(omi(R"("collider": {})", R"("name": "Wall", "children": [1, 2],)") + ',' +
                     omi(R"("collider": {"shape": 0})") + ',' +
                     omi(R"("collider": {"shape": )" + second + '}', R"("name": "Far", "translation": [9, 0, 0],)"));
    };
    EXPECT_THAT(names_of(wall("0").bodies), ElementsAre("Wall"));
    EXPECT_THAT(hit(wall("0"), {20, 0, 0}, {}), is_at(9.5, 0, 0));
    EXPECT_THAT(names_of(wall("1").bodies), ElementsAre("Wall", "Far"));
    EXPECT_THAT(hit(wall("1"), {20, 0.1, 0}, {0, 0.1, 0}), is_at(10, 0.1, 0));
}

TEST_F(LevelPhysics, TheDraftsMeasureACapsuleDifferently) {
    const Shape capsule = Capsule{{0, -1, 0}, {0, 1, 0}, 0.5};
    set_shapes(R"({"type": "capsule", "capsule": {"height": 2, "radiusTop": 0.5, "radiusBottom": 0.5}},
                  {"type": "capsule", "capsule": {"height": 3, "radius": 0.5}}, {"type": "capsule", "height": 3})");
    EXPECT_EQ(only_body(khronos(first_shape)).shape, capsule);
    for (const std::string index : {"0", "1", "2"})
        EXPECT_EQ(only_body(omi(R"("collider": {"shape": )" + index + '}')).shape, capsule);
}

TEST_F(LevelPhysics, AConeIsAHullAndAPlaneIsSolid) {
    set_shapes(R"({"type": "cylinder", "cylinder": {"height": 3, "radiusTop": 0, "radiusBottom": 1}})");
    const auto cone = simulate(level(khronos(R"("motion": {}, )" + first_shape, R"("name": "Cone",)")));
    EXPECT_NEAR(cone->find("Cone")->mass, 1000 * std::numbers::pi, 10 * std::numbers::pi);
    for (const std::string sizes : {"{}", R"({"sizeX": 4, "sizeZ": 4})"}) {
        set_shapes(R"({"type": "plane", "plane": )" + sizes + '}');
        const Level read = level(khronos(first_shape, R"("translation": [0, 2, 0],)"));
        EXPECT_THAT(hit(read, {1.9, 9, 0}, {1.9, 0, 0}), is_at(1.9, 2, 0));
    }
}

TEST_F(LevelPhysics, ScaleCountsWithoutItsSignAndZeroDisables) {
    EXPECT_EQ(only_body(khronos(first_shape, R"("scale": [1, -2, 3],)")).shape, Shape(Box{{0.5, 2, 4.5}}));
    EXPECT_THAT(level(khronos(first_shape, R"("scale": [0, 0, 0],)")).bodies, IsEmpty());
}

TEST_F(LevelPhysics, KhronosMotionIsInTheNodesFrame) {
    const BodyDef body = only_body(khronos(R"("motion": {"mass": 5, "linearVelocity": [1, 0, 0], "gravityFactor": 0.5,
        "centerOfMass": [0, 0.25, 0], "inertiaDiagonal": [1, 2, 3]}, )" +
                                               first_shape,
                                           R"("rotation": [0, 0.70710678, 0, 0.70710678], "scale": [2, 2, 2],)"));
    EXPECT_EQ(body.mass, 5);
    EXPECT_EQ(body.gravity_scale, 0.5);
    EXPECT_THAT(body.velocity, is_at(0, 0, -1));
    EXPECT_THAT(body.center_of_mass.value(), is_at(0, 0.5, 0));
    EXPECT_EQ(body.inertia, (Vec3{1, 2, 3}));
    for (const std::string fixed : {R"("isKinematic": true)", R"("mass": 0)"})
        EXPECT_EQ(only_body(khronos(R"("motion": {)" + fixed + "}, " + first_shape)).motion, Motion::Kinematic);
}

TEST_F(LevelPhysics, ATriggerWhoseShapeWasLostInExportIsNoted) {
    const Level read =
        level(omi(R"("trigger": {})", R"("name": "Goal", "children": [1],)") + ',' + omi(R"("trigger": null)"));
    EXPECT_THAT(read.bodies, IsEmpty());
    EXPECT_THAT(read.notes, testing::Contains(HasSubstr("\"Goal\": it makes no trigger")));
}

TEST_F(LevelPhysics, GeometryMayBeAMeshOrANodeOutsideTheScene) {
    gltf["scenes"] = Json::parse(R"([{"nodes": [0]}])");
    const std::string others = R"(, {"mesh": 0, "children": [2]}, {"mesh": 0, "translation": [4, 0, 0]})";
    const BodyDef hull = only_body(khronos(R"("collider": {"geometry": {"node": 1, "convexHull": true}})") + others);
    EXPECT_THAT(corners_of(std::get<Hull>(hull.shape).points).second, is_at(5, 1, 1));
    EXPECT_EQ(only_body(khronos(R"("collider": {"geometry": {"mesh": 0}})")).shape, Shape(cube_mesh()));
    const Level moving = level(khronos(R"("motion": {}, "collider": {"geometry": {"mesh": 0}})"));
    EXPECT_TRUE(std::holds_alternative<Hull>(moving.bodies.at(0).shape));
    EXPECT_THAT(moving.notes, ElementsAre(HasSubstr("became a hull")));
}

TEST_F(LevelPhysics, MaterialsAndFiltersAreHonouredAndExtrasWin) {
    gltf["extensions"]["KHR_physics_rigid_bodies"] = Json::parse(R"({
        "physicsMaterials": [{"dynamicFriction": 0.1, "restitution": 0.9}],
        "collisionFilters": [{"collisionSystems": ["a"], "notCollideWithSystems": ["b"]}, {"collisionSystems": ["b"]},
                             {"collisionSystems": ["c"], "collideWithSystems": ["b"]}]})");
    const auto node = [](const std::string& filter, const std::string& rest = "") {
        return khronos(
            R"("collider": {"geometry": {"shape": 0}, "physicsMaterial": 0, "collisionFilter": )" + filter + '}', rest);
    };
    const Level read = level(node("0") + ',' + node("1", R"("extras": {"friction": 0.3},)") + ',' + node("2"));
    EXPECT_EQ(read.bodies.at(0).friction, 0.1);
    EXPECT_EQ(read.bodies.at(1).friction, 0.3);
    EXPECT_EQ(read.bodies[1].restitution, 0.9);
    const auto collide = [&](int a, int b) {
        const BodyDef &first = read.bodies.at(a), &second = read.bodies.at(b);
        return (first.layer & second.mask) != 0 && (second.layer & first.mask) != 0;
    };
    EXPECT_FALSE(collide(0, 1));
    EXPECT_FALSE(collide(0, 2));
    EXPECT_TRUE(collide(1, 2));
}

TEST_F(LevelPhysics, TriggersAreJoinedAndAreNotSolid) {
    const std::string trigger = R"("trigger": {"geometry": {"shape": 0}})";
    const BodyDef zone =
        only_body(khronos(R"("trigger": {"nodes": [1, 2]})", R"("name": "Zone", "children": [1, 2],)") + ',' +
                  khronos(trigger) + ',' + khronos(trigger, R"("translation": [3, 0, 0],)"));
    EXPECT_EQ(zone.name, "Zone");
    EXPECT_TRUE(zone.trigger);
    EXPECT_EQ(std::get<Compound>(zone.shape).children.size(), 2U);

    const std::string motion = R"("motion": {"isKinematic": true, "linearVelocity": [1, 0, 0]}, )";
    const BodyDef sweeper = only_body(khronos(motion + trigger));
    EXPECT_TRUE(sweeper.trigger && sweeper.motion == Motion::Kinematic);
    const Level both = level(khronos(motion + trigger + ',' + first_shape + R"(, "joint": {})"));
    EXPECT_EQ(both.bodies.size(), 2U);
    EXPECT_THAT(both.notes, testing::IsSupersetOf({HasSubstr("joint is not imported"), HasSubstr("does not move")}));
}

TEST_F(LevelPhysics, TheFirstOmiDraftsAreRead) {
    gltf["extensions"]["OMI_collider"] = Json::parse(R"({"colliders": [{"type": "sphere", "radius": 2}]})");
    const BodyDef ball = only_body(omi(R"("type": "rigid", "mass": 3)", R"("children": [1],)") +
                                   R"(, {"extensions": {"OMI_collider": {"collider": 0}}})");
    EXPECT_EQ(ball.shape, Shape(Sphere{2}));
    EXPECT_EQ(ball.mass, 3);
    EXPECT_TRUE(only_body(omi(R"("type": "trigger")", R"("children": [1],)") +
                          R"(, {"extensions": {"OMI_physics_shape": {"shape": 0}}})")
                    .trigger);
}

}  // namespace
}  // namespace tumble::server
