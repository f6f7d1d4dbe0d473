#include "tests/assets/level_fixture.hpp"

namespace tumble::server {
namespace {

class LevelFiles : public LevelFixture {
protected:
    LevelFiles() {
        std::filesystem::create_directories(folder.path() / "maps/art");
        set_nodes(R"({"mesh": 0})");
    }

    /// Imports maps/a.gltf, whose one buffer has this URI.
    Result<Level> with_buffer(const std::string& uri, const std::string& served_as = "maps/a.gltf") {
        gltf["buffers"][0] = {{"uri", uri}, {"byteLength", binary.size()}};
        folder.write("maps/a.gltf", gltf.dump());
        return read_level({"maps/a.gltf"}, folder.path(), served_as, max_bodies);
    }
};

TEST_F(LevelFiles, PartsAreTheBuffersAndTheImagesThatExist) {
    folder.write("maps/my level.bin", binary);
    folder.write("maps/art/caf\u00e9.png", "not decoded");
    folder.write("maps/rules.lua", "");
    gltf["images"] = Json::parse(R"([{"uri": "art/caf%C3%A9.png"}, {"uri": "./art/café.png"}, {"uri": "absent.png"},
        {"uri": "data:image/png;base64,?"}, {"bufferView": 0}, {"uri": "rules.lua"}])");
    const Level read = with_buffer("my%20level.bin").value();
    EXPECT_THAT(names_of(read.parts), ElementsAre("my level.bin", "art/caf\u00e9.png"));
    EXPECT_EQ(read.parts[0].path, folder.path() / "maps/my level.bin");
    EXPECT_THAT(read.notes, ElementsAre(HasSubstr("rules.lua")));
    EXPECT_EQ(with_buffer("my level.bin", "").value().bodies.at(0).visual, "");
    EXPECT_THAT(with_buffer("rules.lua").error().message, HasSubstr("must end in .bin"));
}

TEST_F(LevelFiles, AUriMustStayInTheLevelsFolder) {
    const std::string outside = folder.write("outside.bin", binary);
    std::filesystem::create_symlink(outside, folder.path() / "maps/link.bin");
    for (const std::string& uri : std::vector<std::string>{"../outside.bin", "%2E%2E%2Foutside.bin",
                                                           "art\\..\\..\\outside.bin", "link.bin", outside}) {
        EXPECT_THAT(with_buffer(uri).error().message, HasSubstr("must lie in or below the level's own folder")) << uri;
    }
    folder.write("maps/a.bin", binary);
    gltf["images"][0]["uri"] = "../outside.png";
    EXPECT_THAT(with_buffer("a.bin").error().message, HasSubstr("images[0].uri"));
    EXPECT_TRUE(with_buffer("a.bin", ""));
}

TEST_F(LevelFiles, AMeshShapeMayKeepItsBufferElsewhere) {
    folder.write("outside.bin", binary);
    EXPECT_FALSE(with_buffer("../outside.bin"));
    MeshFiles files(folder.path());
    Shape shape = Mesh{.file = "maps/a.gltf"};
    EXPECT_FALSE(files.resolve(shape));
    EXPECT_THAT(files.files(),
                testing::UnorderedElementsAre(folder.path() / "maps/a.gltf", folder.path() / "maps/../outside.bin"));
}

TEST_F(LevelFiles, ABufferMayBeInBase64) {
    // Nine floats: (0, 0, 0), (0, 0, 1) and (1, 0, 0), and then one spare byte.
    const std::string digits = "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAIA/AACAPwAAAAAAAAAAAA==";
    gltf["bufferViews"][0]["byteLength"] = 36;
    gltf["accessors"][0]["count"] = 3;
    primitive().erase("indices");
    const Level read = with_buffer("data:application/gltf-buffer;base64," + digits).value();
    EXPECT_THAT(std::get<Mesh>(read.bodies.at(0).shape).vertices.items(),
                ElementsAre(Point{0, 0, 0}, Point{0, 0, 1}, Point{1, 0, 0}));
    EXPECT_THAT(with_buffer("data:;base64,A?").error().message, HasSubstr("buffers[0].uri: is not valid base64"));
}

TEST_F(LevelFiles, OnlyARequiredExtensionThatMayChangeGeometryIsRefused) {
    gltf["extensionsUsed"] = {"ACME_subdivision"};
    gltf["extensionsRequired"] = {"KHR_texture_basisu", "KHR_materials_unlit", "KHR_lights_punctual"};
    EXPECT_TRUE(try_import());
    gltf["extensionsRequired"].push_back("ACME_subdivision");
    EXPECT_THAT(try_import().error().message, HasSubstr(R"(requires the extension "ACME_subdivision")"));
}

TEST_F(LevelFiles, AFileThatIsNotALevelSaysWhatItIs) {
    const auto problem = [&](const std::string& name, std::string_view bytes) {
        folder.write(name, bytes);
        return read_level({name}, folder.path(), "", max_bodies).error().message;
    };
    EXPECT_THAT(problem("a.blend", ""), HasSubstr("must end in .glb or .gltf"));
    EXPECT_THAT(problem("b.glb", "version https://git-lfs.github.com/spec/v1\n"), HasSubstr("Git LFS"));
    EXPECT_THAT(problem("b.gltf", R"({"asset": {}, "nodes": {}})"), HasSubstr("glTF 1"));
    write_glb();
    std::filesystem::resize_file(folder.path() / "a.glb", std::filesystem::file_size(folder.path() / "a.glb") - 9);
    EXPECT_THAT(read_level(import, folder.path(), "", max_bodies).error().message, HasSubstr("cut short"));
}

TEST_F(LevelFiles, AHullsFileIsSimplifiedAndSharedEvenInACompound) {
    add_mesh(torus_mesh(1, 0.25));
    as_mesh(R"({"mesh": 1})");
    folder.write("points.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nv 0 0 1\n");
    const Hull tyre{.file = "a.glb"};
    Shape shape = Compound{{{tyre}, {Compound{{CompoundChild{tyre}}}}, {Hull{.file = "points.obj"}}}};
    MeshFiles files(folder.path());
    ASSERT_FALSE(files.resolve(shape));
    const auto& children = std::get<Compound>(shape).children;
    const Hull& outer = std::get<Hull>(children[0].shape);
    EXPECT_THAT(corners_of(outer.points).second, is_at(1.25, 0.25, 1.25));
    EXPECT_EQ(outer.points.data(),
              std::get<Hull>(std::get<Compound>(children[1].shape).children[0].shape).points.data());
    EXPECT_EQ(std::get<Hull>(children[2].shape).points.size(), 4U);
    EXPECT_NO_THROW(simulate({.bodies = {{.shape = shape}}}));

    shape = Compound{{CompoundChild{Hull{.file = "none.obj"}}}};
    EXPECT_THAT(files.resolve(shape)->message(), HasSubstr(R"(children[0].shape.file: "none.obj": cannot be read)"));
}

}  // namespace
}  // namespace tumble::server
