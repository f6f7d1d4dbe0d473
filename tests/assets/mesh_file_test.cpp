#include <fstream>

#include "server/assets/scene_file.hpp"
#include "tests/sim/fixture.hpp"

namespace tumble::server {
namespace {

class MeshFile : public testing::Test {
protected:
    void SetUp() override { ASSERT_TRUE(mkdtemp(folder_.data())); }
    void TearDown() override { std::filesystem::remove_all(folder_); }

    void write(const std::string& name, std::string_view bytes) { std::ofstream(folder_ + '/' + name) << bytes; }

    /// Two bodies that name the same file.
    Result<Scene> load(const std::string& name) {
        const std::string body = R"({"shape": {"type": "mesh", "file": ")" + name + "\"}}";
        write("scene.json", R"({"bodies": [)" + body + ',' + body + "]}");
        return load_scene(folder_ + "/scene.json");
    }

    Mesh mesh(const std::string& name) { return std::get<Mesh>(load(name).value().bodies[0].shape); }

    std::string refusal(const std::string& name, std::string_view bytes) {
        write(name, bytes);
        const auto scene = load(name);
        return scene ? "" : scene.error().message;
    }

private:
    std::string folder_ = testing::TempDir() + "tumble-XXXXXX";
};

template <class T>
std::string bytes_of(const T& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

std::string triangle_bytes() {
    return bytes_of(std::array<float, 9>{0, 0, 0, 0, 0, 1, 1, 0, 0}) +
           bytes_of(std::array<std::uint16_t, 4>{0, 1, 2, 0});
}

/// One triangle, doubled in size and turned a quarter about Z, under a parent 10 m along X.
std::string triangle_gltf(const std::string& uri, int vertices = 3, const std::string& children = "1") {
    return R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
        "nodes": [{"matrix": [1,0,0,0, 0,1,0,0, 0,0,1,0, 10,0,0,1], "children": [)" +
           children + R"(]},
                  {"mesh": 0, "scale": [2, 2, 2], "rotation": [0, 0, 0.70710678, 0.70710678], "translation": [0, 0, 5]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "images": [{"uri": "absent.png"}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": )" +
           std::to_string(vertices) + R"(},
                      {"bufferView": 0, "byteOffset": 36, "componentType": 5123, "type": "SCALAR", "count": 3}],
        "bufferViews": [{"buffer": 0, "byteLength": 44}], "buffers": [{)" +
           uri + R"("byteLength": 44}]})";
}

TEST_F(MeshFile, ObjMayHaveQuadsNegativeIndicesAndNoMaterials) {
    write("a.OBJ", "mtllib absent.mtl\r\nv 0 0 0\r\nv 0 0 2\r\nv 2 0 2\r\nv 2 0 0\r\nusemtl x\r\nf -4 -3 -2 -1\r\n");
    const Scene scene = load("a.OBJ").value();
    EXPECT_EQ(std::get<Mesh>(scene.bodies[0].shape).triangles.size(), 2U);
    EXPECT_EQ(std::get<Mesh>(scene.bodies[0].shape).vertices.data(),
              std::get<Mesh>(scene.bodies[1].shape).vertices.data());
    const auto sim = Simulation::create(scene).value();
    for (const double x : {0.1, 1.9}) EXPECT_TRUE(sim->query(RayCast{{x, 1, 1}, {x, -1, 1}}).hit);
}

TEST_F(MeshFile, ObjMayHaveWhatExportersAdd) {
    write("a.obj", "v 0 0 0\nv 0 0 2\nv 2.5 0 2\nv 2 0 0\nf 1 2 3\nf 1 3 4");
    write("b.obj",
          "# a floor\no floor\n\tv +0 0 1e-60 1 0.5 0\nv 0 0 2. # here\nvt 0 0\nvn 0 1 0\nv 25E-1 0 2\nv 2 -0 .0\n"
          "l 1 2\ns off\nf 1/1/1 2//1 \\\n 3/0/0 -1/1 # the end");
    EXPECT_EQ(mesh("b.obj"), mesh("a.obj"));
}

/// A correct triangulation has exactly the polygon's area. One that fills a hollow has more.
TEST_F(MeshFile, AConcaveFaceKeepsItsHollow) {
    using Corners = std::vector<std::array<int, 2>>;
    const Corners dart{{-9, 1}, {3, 2}, {1, 1}, {3, 0}};
    const Corners ell{{0, 0}, {0, 2}, {0, 4}, {2, 4}, {2, 2}, {4, 2}, {4, 0}};
    const Corners frame{{0, 0}, {0, 3}, {3, 3}, {3, 0}, {0, 0}, {1, 1}, {2, 1}, {2, 2}, {1, 2}, {1, 1}};
    for (auto [corners, area] : {std::pair(dart, 10), std::pair(ell, 12), std::pair(frame, 8)}) {
        for (std::size_t first = 0; first < corners.size(); ++first) {
            std::ranges::rotate(corners, corners.begin() + 1);
            std::string text;
            for (const auto [x, z] : corners) text += "v " + std::to_string(x + 10) + " 0 " + std::to_string(z) + '\n';
            text += 'f';
            for (std::size_t i = 1; i <= corners.size(); ++i) text += ' ' + std::to_string(i);
            write("a.obj", text);

            const Mesh cut = mesh("a.obj");
            double sum = 0;
            for (const Triangle& triangle : cut.triangles) {
                const auto at = [&](int i) { return cut.vertices.items().at(triangle.at(i)); };
                const double up =
                    (at(1)[2] - at(0)[2]) * (at(2)[0] - at(0)[0]) - (at(1)[0] - at(0)[0]) * (at(2)[2] - at(0)[2]);
                EXPECT_GE(up, 0) << text;
                sum += up / 2;
            }
            EXPECT_EQ(sum, area) << text;
        }
    }
}

TEST_F(MeshFile, AnObjLineThatCannotBeReadIsRefusedByNumber) {
    const auto fourth = [&](const std::string& line) {
        return refusal("a.obj", "v 0 0 0\r\nv 0 0 1\rv 1 0 0\n" + line);
    };
    using testing::HasSubstr;
    for (const std::string number : {"2,5", "nan", "1e39", "1.#INF", "1.0f"}) {
        EXPECT_THAT(fourth("v 0 0 " + number), HasSubstr("line 4: \"" + number + "\" is not a finite number"));
    }
    EXPECT_THAT(fourth("v 0 0"), HasSubstr("line 4: a vertex needs three numbers"));
    EXPECT_THAT(fourth("f 1 2"), HasSubstr("line 4: a face needs from 3 to 4096 corners"));
    for (const std::string index : {"4", "-4", "0", "x", "/1"}) {
        EXPECT_THAT(fourth("f 1 2 " + index), HasSubstr("line 4: \"" + index + "\" is not the index of one of the 3"));
    }
}

TEST_F(MeshFile, GltfAndGlbApplyTheirNodesTransforms) {
    write("a.bin", triangle_bytes());
    write("a.gltf", triangle_gltf(R"("uri": "a.bin",)"));
    std::string text = triangle_gltf("");
    text.resize((text.size() + 3) / 4 * 4, ' ');
    const auto word = [](std::size_t value) { return bytes_of(static_cast<std::uint32_t>(value)); };
    const std::string chunks = word(text.size()) + "JSON" + text + word(44) + "BIN" + '\0' + triangle_bytes();
    write("a.glb", "glTF" + word(2) + word(12 + chunks.size()) + chunks);

    const Mesh found = mesh("a.gltf");
    EXPECT_EQ(mesh("a.glb"), found);
    std::string wide = "\xFF\xFE";
    for (const char letter : triangle_gltf(R"("uri": "a.bin",)")) wide += {letter, '\0'};
    write("wide.gltf", wide);
    EXPECT_EQ(mesh("wide.gltf"), found);
    EXPECT_THAT(found.triangles.items(), testing::ElementsAre(Triangle{0, 1, 2}));
    const std::array<Vec3, 3> expected{{{10, 0, 5}, {10, 0, 7}, {10, 2, 5}}};
    for (std::size_t i = 0; i < expected.size(); ++i) {
        const auto [x, y, z] = found.vertices.items().at(i);
        EXPECT_LT(distance({x, y, z}, expected[i]), 1e-5);
    }
}

TEST_F(MeshFile, AMissingOrBrokenFileIsRefusedByName) {
    using testing::HasSubstr;
    EXPECT_THAT(load("none.obj").error().message, HasSubstr(R"(bodies[0].shape.file: "none.obj": cannot be read)"));
    EXPECT_THAT(refusal("a.stl", ""), HasSubstr("must end in"));
    EXPECT_THAT(refusal("a.obj", "hello"), HasSubstr(R"("a.obj": has no faces)"));
    EXPECT_THAT(refusal("a.glb", "glTF"), HasSubstr("is not valid glTF"));
    const std::string uri = R"("uri": "a.bin",)";
    EXPECT_THAT(refusal("a.gltf", triangle_gltf(uri)), HasSubstr("a.bin"));
    write("a.bin", triangle_bytes());
    EXPECT_THAT(refusal("a.gltf", triangle_gltf(uri, 4)), HasSubstr("past the end"));
    EXPECT_THAT(refusal("a.gltf", triangle_gltf(uri, 2)), HasSubstr("the index 2 is out of range"));
    EXPECT_THAT(refusal("a.gltf", triangle_gltf(uri, 3, "0")), HasSubstr("node 0 has two parents"));
}

}  // namespace
}  // namespace tumble::server
