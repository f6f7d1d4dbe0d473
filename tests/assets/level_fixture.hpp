#pragma once

#include <cmath>
#include <numbers>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "server/assets/level.hpp"
#include "server/assets/mesh_file.hpp"
#include "server/sim/simulation.hpp"
#include "tests/e2e/process.hpp"

namespace tumble::server {

using Json = nlohmann::json;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

MATCHER_P2(is_close_to, expected, tolerance, "") {
    *result_listener << "(" << arg.x << ", " << arg.y << ", " << arg.z << ") against (" << expected.x << ", "
                     << expected.y << ", " << expected.z << ")";
    return std::hypot(arg.x - expected.x, arg.y - expected.y, arg.z - expected.z) <= tolerance;
}

inline auto is_at(double x, double y, double z, double tolerance = 1e-4) {
    return is_close_to(Vec3{x, y, z}, tolerance);
}

/// The cube from -1 to 1. Bits 0, 1 and 2 of a corner's index are its signs along X, Y and Z.
inline Mesh cube_mesh() {
    std::vector<Point> corners(8);
    for (unsigned i = 0; i < 8; ++i)
        corners[i] = {(i & 1) != 0 ? 1.F : -1.F, (i & 2) != 0 ? 1.F : -1.F, (i & 4) != 0 ? 1.F : -1.F};
    std::vector<Triangle> triangles;
    using Face = std::array<std::uint32_t, 4>;
    for (const auto [a, b, c, d] :
         {Face{0, 4, 6, 2}, Face{1, 3, 7, 5}, Face{0, 1, 5, 4}, Face{2, 6, 7, 3}, Face{0, 2, 3, 1}, Face{4, 5, 7, 6}}) {
        triangles.insert(triangles.end(), {{a, b, c}, {a, c, d}});
    }
    return {corners, triangles};
}

/// A ring about Y, with 48 x 12 vertices. With a `ring` of 0 it is a sphere.
inline Mesh torus_mesh(double ring, double tube, std::uint32_t around = 48, std::uint32_t across = 12) {
    std::vector<Point> points;
    std::vector<Triangle> triangles;
    for (std::uint32_t i = 0; i < around; ++i) {
        for (std::uint32_t k = 0; k < across; ++k) {
            const double u = 2 * std::numbers::pi * i / around, v = 2 * std::numbers::pi * k / across;
            const double out = ring + tube * std::cos(v);
            points.push_back({float(out * std::cos(u)), float(tube * std::sin(v)), float(out * std::sin(u))});
            const std::uint32_t row = i * across, next_row = (i + 1) % around * across, next = (k + 1) % across;
            triangles.insert(triangles.end(),
                             {{row + k, row + next, next_row + k}, {next_row + k, row + next, next_row + next}});
        }
    }
    return {points, triangles};
}

inline Mesh square_mesh() { return {{{-1, 0, -1}, {-1, 0, 1}, {1, 0, 1}, {1, 0, -1}}, {{0, 1, 2}, {0, 2, 3}}}; }

/// By the divergence theorem. It is negative if the triangles face inward.
inline double volume_of(const Mesh& mesh) {
    double sum = 0;
    for (const auto& [i, j, k] : mesh.triangles) {
        const Point a = mesh.vertices[i], b = mesh.vertices[j], c = mesh.vertices[k];
        sum += a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) +
               a[2] * (b[0] * c[1] - b[1] * c[0]);
    }
    return sum / 6;
}

inline std::pair<Vec3, Vec3> corners_of(const SharedList<Point>& points) {
    Vec3 low{1e9, 1e9, 1e9}, high{-1e9, -1e9, -1e9};
    for (const auto& [x, y, z] : points) {
        low = {std::min<double>(low.x, x), std::min<double>(low.y, y), std::min<double>(low.z, z)};
        high = {std::max<double>(high.x, x), std::max<double>(high.y, y), std::max<double>(high.z, z)};
    }
    return {low, high};
}

/// Builds a glTF file and imports it. Mesh 0 is cube_mesh().
class LevelFixture : public testing::Test {
protected:
    static constexpr int int8_code = 5120, uint8_code = 5121, int16_code = 5122, uint16_code = 5123;
    static constexpr int uint32_code = 5125, float_code = 5126;

    LevelFixture() { add_mesh(cube_mesh()); }

    int add(const char* list, const Json& item) {
        gltf[list].push_back(item);
        return static_cast<int>(gltf[list].size()) - 1;
    }

    template <class T>
    int add_view(const std::vector<T>& items) {
        const std::size_t start = binary.size(), size = items.size() * sizeof(T);
        binary.append(reinterpret_cast<const char*>(items.data()), size);
        binary.resize((binary.size() + 3) / 4 * 4);
        return add("bufferViews", {{"buffer", 0}, {"byteOffset", start}, {"byteLength", size}});
    }

    template <class T>
    int add_accessor(const std::vector<T>& items, const char* type, int component = float_code) {
        const int view = add_view(items);
        return add("accessors",
                   {{"bufferView", view}, {"componentType", component}, {"type", type}, {"count", items.size()}});
    }

    int add_mesh(const Mesh& mesh) {
        std::vector<std::uint32_t> corners;
        for (const Triangle& triangle : mesh.triangles) corners.insert(corners.end(), triangle.begin(), triangle.end());
        const int positions = add_accessor(mesh.vertices.items(), "VEC3");
        const int indices = add_accessor(corners, "SCALAR", uint32_code);
        const Json item{{"attributes", {{"POSITION", positions}}}, {"indices", indices}};
        return add("meshes", {{"primitives", Json::array({item})}});
    }

    Json& primitive(int mesh = 0) { return gltf["meshes"][mesh]["primitives"][0]; }

    /// With no "scenes", every node is imported.
    void set_nodes(const std::string& list) { gltf["nodes"] = Json::parse('[' + list + ']'); }

    void write_glb() {
        gltf["buffers"][0]["byteLength"] = binary.size();
        std::string text = gltf.dump();
        text.resize((text.size() + 3) / 4 * 4, ' ');
        const auto word = [](std::size_t size) {
            const auto value = static_cast<std::uint32_t>(size);
            return std::string(reinterpret_cast<const char*>(&value), sizeof value);
        };
        const std::string chunks = word(text.size()) + "JSON" + text + word(binary.size()) + "BIN" + '\0' + binary;
        folder.write("a.glb", "glTF" + word(2) + word(12 + chunks.size()) + chunks);
    }

    Result<Level> try_import() {
        write_glb();
        return read_level(import, folder.path(), "a.glb", max_bodies);
    }

    Level level(const std::string& nodes) {
        set_nodes(nodes);
        Result<Level> read = try_import();
        if (!read) throw std::runtime_error(read.error().message);
        return std::move(*read);
    }

    BodyDef only_body(const std::string& nodes) {
        const Level read = level(nodes);
        EXPECT_EQ(read.bodies.size(), 1U);
        return read.bodies.at(0);
    }

    std::string refusal(const std::string& nodes) {
        set_nodes(nodes);
        const Result<Level> read = try_import();
        return read ? "" : read.error().message;
    }

    /// The file as a mesh shape's `file`.
    Mesh as_mesh(const std::string& nodes = R"({"mesh": 0})") {
        set_nodes(nodes);
        write_glb();
        Shape shape = Mesh{.file = "a.glb"};
        if (const Check fault = MeshFiles(folder.path()).resolve(shape)) throw std::runtime_error(fault->message());
        return std::get<Mesh>(shape);
    }

    static std::unique_ptr<Simulation> simulate(const Level& read) {
        auto sim = Simulation::create(Scene{.bodies = read.bodies});
        if (!sim) throw std::runtime_error(sim.error().message);
        return std::move(*sim);
    }

    /// Where a ray first meets the level.
    static Vec3 hit(const Level& read, Vec3 from, Vec3 to) {
        return simulate(read)->query(RayCast{from, to}).hit.value().point;
    }

    static std::vector<std::string> names_of(const auto& items) {
        std::vector<std::string> names;
        names.reserve(items.size());
        for (const auto& item : items) names.push_back(item.name);
        return names;
    }

    test::TemporaryFolder folder;
    Json gltf{{"asset", {{"version", "2.0"}}}};
    std::string binary;
    Import import{.file = "a.glb"};
    std::size_t max_bodies = 1000;
};

}  // namespace tumble::server
