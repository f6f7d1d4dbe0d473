// Follows sections 3.5 (scenes and nodes), 3.6 (accessors) and 3.7 (meshes) of the glTF 2.0 specification.

#include <cstring>
#include <numeric>

#include <tiny_gltf.h>

#include "protocol/message/text.hpp"
#include "sdk/io/read_file.hpp"
#include "sdk/io/text_decoder.hpp"
#include "server/assets/mesh_file.hpp"
#include "server/physics/limits.hpp"
#include "server/physics/math/rotation.hpp"

namespace tumble::server {
namespace {

using physics::DVec3;

/// An affine transform. Its columns are the images of the three axes, and then the translation.
struct NodeTransform {
    std::array<DVec3, 4> columns{DVec3{1, 0, 0}, DVec3{0, 1, 0}, DVec3{0, 0, 1}, DVec3{}};

    [[nodiscard]] DVec3 transform_vector(DVec3 v) const {
        return columns[0] * v.x + columns[1] * v.y + columns[2] * v.z;
    }
    [[nodiscard]] DVec3 transform_point(DVec3 v) const { return transform_vector(v) + columns[3]; }
    [[nodiscard]] bool mirrors() const { return dot(cross(columns[0], columns[1]), columns[2]) < 0; }

    NodeTransform operator*(const NodeTransform& inner) const {
        const auto& [x, y, z, origin] = inner.columns;
        return {{transform_vector(x), transform_vector(y), transform_vector(z), transform_point(origin)}};
    }
};

NodeTransform transform_of(const tinygltf::Node& node) {
    NodeTransform out;
    const auto vector_at = [](const std::vector<double>& v, std::size_t i) { return DVec3{v[i], v[i + 1], v[i + 2]}; };
    if (node.matrix.size() == 16) {
        for (std::size_t i = 0; i < 4; ++i) out.columns[i] = vector_at(node.matrix, 4 * i);
        return out;
    }
    for (std::size_t i = 0; i < 3; ++i) {
        DVec3& axis = out.columns[i];
        if (node.scale.size() == 3) axis = axis * node.scale[i];
        if (node.rotation.size() != 4) continue;
        const physics::Vec3 q = narrow(vector_at(node.rotation, 0));
        axis = rotate(physics::Quat{q.x, q.y, q.z, static_cast<float>(node.rotation[3])}, axis);
    }
    if (node.translation.size() == 3) out.columns[3] = vector_at(node.translation, 0);
    return out;
}

/// Returns null for an index out of range, since tinygltf checks few of a file's indices.
template <class T>
const T* item_at(const std::vector<T>& list, int index) {
    return index >= 0 && static_cast<std::size_t>(index) < list.size() ? &list[index] : nullptr;
}

/// Collects the triangles of a model's nodes.
class TriangleCollector {
public:
    explicit TriangleCollector(const tinygltf::Model& model) : model_(model) {}

    Result<Mesh> collect(const tinygltf::Scene& scene) {
        std::vector<std::pair<int, NodeTransform>> queue;
        queue.reserve(model_.nodes.size());
        for (const int root : scene.nodes) queue.emplace_back(root, NodeTransform{});
        std::vector<bool> seen(model_.nodes.size());
        for (std::size_t next = 0; next < queue.size(); ++next) {
            const int index = queue[next].first;
            const std::string name = "node " + std::to_string(index);
            const tinygltf::Node* node = item_at(model_.nodes, index);
            if (!node || seen[index]) return fail(name + (node ? " has two parents" : " does not exist"));
            seen[index] = true;
            const NodeTransform transform = queue[next].second * transform_of(*node);
            for (const int child : node->children) queue.emplace_back(child, transform);
            if (node->mesh < 0) continue;
            if (const auto added = add(node->mesh, transform); !added) return fail(name + ": " + added.error().message);
        }
        return Mesh{std::move(vertices_), std::move(triangles_)};
    }

private:
    Result<void> add(int mesh_index, const NodeTransform& transform) {
        const tinygltf::Mesh* mesh = item_at(model_.meshes, mesh_index);
        if (!mesh) return fail("its mesh does not exist");
        for (const tinygltf::Primitive& primitive : mesh->primitives) {
            if (primitive.mode < TINYGLTF_MODE_TRIANGLES || !primitive.attributes.contains("POSITION")) continue;
            if (Result<void> added = add(primitive, transform); !added) return added;
        }
        return {};
    }

    Result<void> add(const tinygltf::Primitive& primitive, const NodeTransform& transform) {
        const auto points = read_items<Point>(primitive.attributes.at("POSITION"), TINYGLTF_TYPE_VEC3);
        if (!points) return tl::unexpected(points.error());
        Result<std::vector<std::uint32_t>> corners = std::vector<std::uint32_t>(points->size());
        std::iota(corners->begin(), corners->end(), 0);
        if (primitive.indices >= 0) corners = read_items<std::uint32_t>(primitive.indices, TINYGLTF_TYPE_SCALAR);
        if (!corners) return tl::unexpected(corners.error());

        const auto first = static_cast<std::uint32_t>(vertices_.size());
        for (std::uint32_t& corner : *corners) {
            if (corner >= points->size()) return fail("the index " + std::to_string(corner) + " is out of range");
            corner += first;
        }
        for (const auto& [x, y, z] : *points) {
            const physics::Vec3 placed = narrow(transform.transform_point({x, y, z}));
            vertices_.push_back({placed.x, placed.y, placed.z});
        }
        add_triangles(*corners, primitive.mode, transform.mirrors());
        constexpr std::size_t max_triangles = physics::limits::max_triangles;
        if (triangles_.size() <= max_triangles && vertices_.size() <= 3 * max_triangles) return {};
        return fail("passes the limit of " + std::to_string(max_triangles) + " triangles");
    }

    void add_triangles(const std::vector<std::uint32_t>& corners, int mode, bool mirrored) {
        for (std::size_t i = 0; i + 2 < corners.size(); i += mode == TINYGLTF_MODE_TRIANGLES ? 3 : 1) {
            Triangle triangle{corners[mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : i], corners[i + 1], corners[i + 2]};
            if (mirrored != (mode == TINYGLTF_MODE_TRIANGLE_STRIP && i % 2 == 1)) std::swap(triangle[1], triangle[2]);
            triangles_.push_back(triangle);
        }
    }

    /// Reads float positions, or indices of any width.
    template <class Item>
    [[nodiscard]] Result<std::vector<Item>> read_items(int index, int type) const {
        const std::string name = "accessor " + std::to_string(index);
        const tinygltf::Accessor* accessor = item_at(model_.accessors, index);
        const tinygltf::BufferView* view = accessor ? item_at(model_.bufferViews, accessor->bufferView) : nullptr;
        const tinygltf::Buffer* buffer = view ? item_at(model_.buffers, view->buffer) : nullptr;
        if (!buffer || accessor->sparse.isSparse) return fail(name + " is missing, sparse or compressed");

        const int component = tinygltf::GetComponentSizeInBytes(accessor->componentType);
        const auto size = static_cast<std::size_t>(component) * (type == TINYGLTF_TYPE_VEC3 ? 3 : 1);
        const bool floats = accessor->componentType == TINYGLTF_COMPONENT_TYPE_FLOAT;
        if (accessor->type != type || size > sizeof(Item) || floats != std::is_same_v<Item, Point>) {
            return fail(name + " must hold " + (std::is_same_v<Item, Point> ? "three floats a vertex" : "indices"));
        }
        const std::size_t stride = std::max(view->byteStride, size);
        const std::size_t bytes = buffer->data.size();
        const std::size_t start = view->byteOffset + accessor->byteOffset;
        if (std::max({view->byteOffset, accessor->byteOffset, accessor->count}) > bytes ||
            start + accessor->count * stride + size > bytes + stride) {
            return fail(name + " reaches past the end of its buffer");
        }
        std::vector<Item> items(accessor->count);
        for (std::size_t i = 0; i < items.size(); ++i) std::memcpy(&items[i], &buffer->data[start + i * stride], size);
        return items;
    }

    const tinygltf::Model& model_;
    std::vector<Point> vertices_;
    std::vector<Triangle> triangles_;
};

}  // namespace

Result<Mesh> read_gltf(const std::filesystem::path& file) {
    Result<std::string> bytes = read_file(file, max_mesh_file_bytes);
    const bool is_binary = bytes && bytes->starts_with("glTF");
    if (!is_binary) bytes = std::move(bytes).and_then(to_utf8);
    if (!bytes) return tl::unexpected(bytes.error());
    tinygltf::TinyGLTF loader;
    loader.SetImageLoader([](auto... /*image*/) { return true; }, nullptr);
    tinygltf::Model model;
    std::string error;
    std::string warning;
    const auto size = static_cast<unsigned>(bytes->size());
    const auto* binary = reinterpret_cast<const unsigned char*>(bytes->data());
    const std::string folder = file.parent_path().string();
    const bool loaded = is_binary ? loader.LoadBinaryFromMemory(&model, &error, &warning, binary, size, folder)
                                  : loader.LoadASCIIFromString(&model, &error, &warning, bytes->data(), size, folder);
    if (!loaded) return fail("is not valid glTF: " + quote(error.substr(0, error.find('\n'))));
    const tinygltf::Scene* scene = item_at(model.scenes, std::max(model.defaultScene, 0));
    return scene ? TriangleCollector(model).collect(*scene) : fail("has no scene");
}

}  // namespace tumble::server
