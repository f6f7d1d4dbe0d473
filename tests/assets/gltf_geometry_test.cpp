#include "tests/assets/level_fixture.hpp"

namespace tumble::server {
namespace {

using GltfGeometry = LevelFixture;

TEST_F(GltfGeometry, StripsAndFansKeepTheirWinding) {
    primitive()["indices"] = add_accessor(std::vector<std::uint8_t>{0, 1, 2, 3}, "SCALAR", uint8_code);
    primitive()["mode"] = 5;
    EXPECT_THAT(as_mesh().triangles.items(), ElementsAre(Triangle{0, 1, 2}, Triangle{1, 3, 2}));
    primitive()["mode"] = 6;
    EXPECT_THAT(as_mesh().triangles.items(), ElementsAre(Triangle{0, 1, 2}, Triangle{0, 2, 3}));
    EXPECT_EQ(as_mesh().vertices.size(), 4U);
}

TEST_F(GltfGeometry, QuantisedPositionsMayBeNormalisedAndPadded) {
    using Padded = std::array<std::int16_t, 4>;
    const int positions =
        add_accessor(std::vector<Padded>{{-32768, 0, 0, 9}, {0, 32767, 0, 9}, {0, 0, -32767, 9}}, "VEC3", int16_code);
    gltf["bufferViews"].back()["byteStride"] = sizeof(Padded);
    primitive() = {{"attributes", {{"POSITION", positions}}}};
    EXPECT_EQ(as_mesh().vertices[1], (Point{0, 32767, 0}));
    gltf["accessors"][positions]["normalized"] = true;
    EXPECT_THAT(as_mesh().vertices.items(), ElementsAre(Point{-1, 0, 0}, Point{0, 1, 0}, Point{0, 0, -1}));
}

TEST_F(GltfGeometry, ASparseAccessorReplacesElementsOrZeros) {
    const auto replace = [&](const std::vector<std::uint16_t>& indices) {
        const int index_view = add_view(indices), value_view = add_view(std::vector<Point>{{5, 0, 0}, {0, 6, 0}});
        gltf["accessors"][0]["sparse"] = {{"count", 2},
                                          {"indices", {{"bufferView", index_view}, {"componentType", uint16_code}}},
                                          {"values", {{"bufferView", value_view}}}};
    };
    replace({1, 7});
    EXPECT_EQ(as_mesh().vertices[0], (Point{-1, -1, -1}));
    EXPECT_EQ(as_mesh().vertices[7], (Point{0, 6, 0}));
    gltf["accessors"][0].erase("bufferView");
    EXPECT_EQ(as_mesh().vertices[0], (Point{0, 0, 0}));
    EXPECT_EQ(as_mesh().vertices[1], (Point{5, 0, 0}));
    replace({1, 8});
    EXPECT_THAT(refusal(R"({"mesh": 0})"), HasSubstr("accessors[0].sparse.indices: must increase"));
}

TEST_F(GltfGeometry, DefaultMorphWeightsApplyAndANodesOwnWin) {
    const int offsets = add_accessor(std::vector<Point>(8, {0, 4, 0}), "VEC3");
    primitive()["targets"][0]["POSITION"] = offsets;
    gltf["meshes"][0]["weights"] = {0.5};
    EXPECT_THAT(corners_of(as_mesh().vertices).second, is_at(1, 3, 1));
    EXPECT_THAT(corners_of(as_mesh(R"({"mesh": 0, "weights": [0]})").vertices).second, is_at(1, 1, 1));
}

TEST_F(GltfGeometry, OnlyItsJointsPlaceASkinnedMesh) {
    using Four = std::array<std::uint8_t, 4>;
    const int joints = add_accessor(std::vector<Four>(8, {0, 1, 0, 0}), "VEC4", uint8_code);
    const int weights = add_accessor(std::vector<Four>(8, {204, 51, 0, 0}), "VEC4", uint8_code);
    gltf["accessors"][weights]["normalized"] = true;
    primitive()["attributes"].update({{"JOINTS_0", joints}, {"WEIGHTS_0", weights}});
    const std::array<float, 16> down{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -2, 0, 1};
    const int binds = add_accessor(std::vector{down, down}, "MAT4");
    add("skins", {{"joints", {1, 2}}, {"inverseBindMatrices", binds}});
    // The first joint is where it was bound. The second has moved 10 m, and holds a fifth of each vertex.
    const std::string nodes = R"({"mesh": 0, "skin": 0, "scale": [0.3, 0.3, 0.3], "translation": [0, 0, 50]},
        {"translation": [0, 2, 0]}, {"translation": [10, 2, 0]})";
    const auto [low, high] = corners_of(as_mesh(nodes).vertices);
    EXPECT_THAT(low, is_at(1, -1, -1));
    EXPECT_THAT(high, is_at(3, 1, 1));
    EXPECT_THAT(hit(level(nodes), {2.5, 9, 0}, {2.5, 0, 0}), is_at(2.5, 1, 0));
}

TEST_F(GltfGeometry, EachInstanceIsPlacedWithinItsNode) {
    const int translations = add_accessor(std::vector<Point>{{0, 0, 0}, {4, 0, 0}, {8, 0, 0}}, "VEC3");
    const int scales = add_accessor(std::vector<Point>{{1, 1, 1}, {1, 1, 1}, {1, 3, 1}}, "VEC3");
    using Turn = std::array<std::int8_t, 4>;
    const int rotations =
        add_accessor(std::vector<Turn>{{0, 0, 0, 127}, {0, 0, 0, 127}, {90, 0, 0, 90}}, "VEC4", int8_code);
    gltf["accessors"][rotations]["normalized"] = true;
    Json node = Json::parse(R"({"name": "Post", "mesh": 0, "scale": [2, 2, 2], "extras": {"mass": 1}})");
    node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = {
        {"TRANSLATION", translations}, {"ROTATION", rotations}, {"SCALE", scales}};

    EXPECT_THAT(corners_of(as_mesh(node.dump()).vertices).second, is_at(18, 2, 6));
    const Level read = level(node.dump());
    ASSERT_THAT(names_of(read.bodies), ElementsAre("Post", "Post.2", "Post.3"));
    EXPECT_THAT(read.bodies[2].position, is_at(16, 0, 0));
    EXPECT_EQ(read.bodies[2].mass, 1);
    EXPECT_EQ(read.bodies[2].visual, "a.glb#/nodes/0/2");

    // An accessor with no buffer view is all zeros, so a small file can ask for any number of instances.
    const int many = add("accessors", {{"componentType", float_code}, {"type", "VEC3"}, {"count", 4'000'000'000}});
    node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = {{"TRANSLATION", many}};
    EXPECT_THAT(refusal(node.dump()), HasSubstr("passes the limit of 1000000 nodes and instances"));
}

TEST_F(GltfGeometry, AVertexThatIsNotFiniteIsRefused) {
    add_mesh({{{0, 0, 0}, {0, 0, 1}, {NAN, 0, 0}}, {{0, 1, 2}}});
    EXPECT_THAT(refusal(R"({"name": "A", "mesh": 1})"), AllOf(HasSubstr("node \"A\""), HasSubstr("not finite")));
}

}  // namespace
}  // namespace tumble::server
