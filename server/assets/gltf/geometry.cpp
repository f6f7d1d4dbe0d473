#include "server/assets/gltf/geometry.hpp"

#include "server/assets/gltf/accessor.hpp"
#include "server/assets/gltf/hull.hpp"
#include "server/physics/limits.hpp"

namespace tumble::server::gltf {
namespace {

Item instance_attributes(const Node& node) { return node.item.extension("EXT_mesh_gpu_instancing")["attributes"]; }

/// Refuses more triangles than one shape may have.
std::size_t checked_triangle_count(std::span<const PlacedGeometry> parts) {
    Budget budget(physics::limits::max_triangles, "triangles in one shape");
    std::size_t count = 0;
    for (const PlacedGeometry& part : parts) {
        budget.spend(part.geometry->triangle_count());
        count += part.geometry->triangle_count();
    }
    return count;
}

}  // namespace

const Mesh& Geometry::mesh() {
    if (!mesh_) mesh_ = read_();
    return *mesh_;
}

const std::vector<Point>& Geometry::corners() {
    if (!corners_) corners_ = hull_corners(mesh().vertices.items());
    return *corners_;
}

Mesh transformed(const Mesh& mesh, const Affine& transform) {
    Mesh out{transformed(mesh.vertices.items(), transform), mesh.triangles};
    if (transform.determinant() >= 0) return out;
    std::vector<Triangle> triangles = mesh.triangles.items();
    for (Triangle& triangle : triangles) std::swap(triangle[1], triangle[2]);
    out.triangles = std::move(triangles);
    return out;
}

Mesh merged(std::span<const PlacedGeometry> parts) {
    checked_triangle_count(parts);
    std::vector<Point> vertices;
    std::vector<Triangle> triangles;
    for (const PlacedGeometry& part : parts) {
        const Mesh mesh = transformed(part.geometry->mesh(), part.transform);
        const auto first = static_cast<std::uint32_t>(vertices.size());
        vertices.insert(vertices.end(), mesh.vertices.begin(), mesh.vertices.end());
        for (const auto& [a, b, c] : mesh.triangles) triangles.push_back({first + a, first + b, first + c});
    }
    return {std::move(vertices), std::move(triangles)};
}

bool Geometries::is_instanced(const Node& node) {
    const Item attributes = instance_attributes(node);
    return attributes["TRANSLATION"] || attributes["ROTATION"] || attributes["SCALE"];
}

std::vector<PlacedGeometry> Geometries::of_node(const Node& node, const Affine& transform) {
    const std::size_t mesh = file_.meshes.index_of(node.item["mesh"]);
    PlacedGeometry placed{.transform = transform};
    if (node.item["skin"].is_index()) {
        // Only the joints place a skinned mesh. Its vertices are taken into the node's frame, so that the node's own
        // transform cancels out.
        std::optional<Affine> world_to_node = inverse_of(node.world);
        if (!world_to_node) {
            placed.transform = rigid_part(transform);
            world_to_node = relative_to(rigid_part(node.world), Affine{});
        }
        placed.geometry = deformed(mesh, [this, &node, inward = *world_to_node] { return skinning(node, inward); });
    } else {
        placed.geometry = morphed(mesh, node.item["weights"]);
    }
    std::vector<PlacedGeometry> all;
    for (const Affine& instance : instances(node)) all.push_back({placed.geometry, placed.transform * instance});
    return all;
}

Geometry* Geometries::of_subtree(const Node& root) {
    Geometry*& known = by_subtree_[root.index];
    if (known) return known;
    std::vector<PlacedGeometry> parts;
    std::vector<std::pair<const Node*, Affine>> waiting{{&root, Affine{}}};
    while (!waiting.empty()) {
        const auto [node, transform] = waiting.back();
        waiting.pop_back();
        for (const Node* child : node->children) waiting.emplace_back(child, transform * child->local);
        if (!node->has_mesh()) {
            placements_.spend(1);
            continue;
        }
        const std::vector<PlacedGeometry> own = of_node(*node, transform);
        parts.insert(parts.end(), own.begin(), own.end());
    }
    // The usual case is one mesh, which is then shared with every other node that uses it.
    const bool is_one_mesh = parts.size() == 1 && root.has_mesh() && !is_instanced(root);
    return known = is_one_mesh ? parts[0].geometry : join(std::move(parts));
}

Geometry* Geometries::join(std::vector<PlacedGeometry> parts) {
    const std::size_t count = checked_triangle_count(parts);
    return &all_.emplace_back(count, [all = std::move(parts)] { return merged(all); });
}

Geometry* Geometries::add(const Mesh& mesh) {
    return &all_.emplace_back(mesh.triangles.size(), [mesh] { return mesh; });
}

/// Without the zeros at the end, so that weights which change nothing are equal to none.
std::vector<double> Geometries::morph_weights(std::size_t mesh, const Item& node_weights) {
    const List given(node_weights ? node_weights : file_.meshes[mesh]["weights"]);
    file_.elements.spend(given.size());
    std::vector<double> weights(given.size());
    for (std::size_t i = 0; i < weights.size(); ++i) weights[i] = given[i].number();
    while (!weights.empty() && weights.back() == 0) weights.pop_back();
    return weights;
}

Geometry* Geometries::morphed(std::size_t mesh, const Item& node_weights) {
    const auto [entry, is_new] = by_mesh_and_weights_.try_emplace({mesh, morph_weights(mesh, node_weights)});
    if (is_new) entry->second = deformed(mesh, [&weights = entry->first.second] { return Deformation{weights}; });
    return entry->second;
}

Geometry* Geometries::deformed(std::size_t mesh, std::function<Deformation()> deformation) {
    const auto [count, is_new] = triangle_counts_.try_emplace(mesh);
    if (is_new) count->second = count_triangles(file_, file_.meshes[mesh]);
    return &all_.emplace_back(count->second, [this, mesh, pose = std::move(deformation)] {
        return read_triangles(file_, file_.meshes[mesh], pose());
    });
}

Deformation Geometries::skinning(const Node& node, const Affine& world_to_node) {
    const Item skin = file_.skins.at(node.item["skin"]);
    const List joints(skin["joints"]);
    file_.elements.spend(joints.size());
    std::optional<Accessor> inverse_binds;
    if (const Item reference = skin["inverseBindMatrices"]; reference.is_index()) {
        inverse_binds = read_accessor(file_, reference, 16);
        if (inverse_binds->count < joints.size()) reference.refuse("must have a matrix for each joint");
    }
    Deformation out{.morph_weights = morph_weights(node.item["mesh"].whole(), node.item["weights"]),
                    .unweighted = world_to_node * tree_.placement()};
    for (std::size_t i = 0; i < joints.size(); ++i) {
        const Affine inverse_bind = inverse_binds ? Affine::from_matrix((*inverse_binds)[i]) : Affine{};
        out.joints.push_back(world_to_node * tree_[file_.nodes.index_of(joints[i])].world * inverse_bind);
    }
    return out;
}

std::vector<Affine> Geometries::instances(const Node& node) {
    if (!is_instanced(node)) {
        placements_.spend(1);
        return {Affine{}};
    }
    const Item attributes = instance_attributes(node);
    std::optional<std::size_t> count;
    const auto read = [&](std::string_view name, std::size_t components) -> std::optional<Accessor> {
        if (!attributes[name]) return {};
        Accessor accessor = read_accessor(file_, attributes[name], components);
        if (count.value_or(accessor.count) != accessor.count) attributes.refuse("must all have the same count");
        count = accessor.count;
        return accessor;
    };
    const auto translations = read("TRANSLATION", 3), rotations = read("ROTATION", 4), scales = read("SCALE", 3);
    placements_.spend(*count);
    std::vector<Affine> out(*count);
    for (std::size_t i = 0; i < out.size(); ++i) {
        using Element = Accessor::Element;
        const Element t = translations ? (*translations)[i] : Element{}, r = rotations ? (*rotations)[i] : Element{};
        const Element s = scales ? (*scales)[i] : Element{1, 1, 1};
        out[i] = Affine::from_parts({t[0], t[1], t[2]}, {r[0], r[1], r[2], r[3]}, {s[0], s[1], s[2]});
        if (!out[i].is_moderate()) attributes.refuse("must hold finite numbers");
    }
    return out;
}

}  // namespace tumble::server::gltf
