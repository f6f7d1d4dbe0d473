#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "server/assets/gltf/node_tree.hpp"
#include "server/assets/gltf/triangles.hpp"

namespace tumble::server::gltf {

/// Triangles whose number is known before they are read, so that a file past a limit is refused without reading any.
class Geometry {
public:
    Geometry(std::size_t triangle_count, std::function<Mesh()> read)
        : triangle_count_(triangle_count), read_(std::move(read)) {}

    [[nodiscard]] std::size_t triangle_count() const { return triangle_count_; }
    const Mesh& mesh();
    /// The hull_corners() of its vertices.
    const std::vector<Point>& corners();

private:
    std::size_t triangle_count_;
    std::function<Mesh()> read_;
    std::optional<Mesh> mesh_;
    std::optional<std::vector<Point>> corners_;
};

struct PlacedGeometry {
    Geometry* geometry = nullptr;
    Affine transform;
};

/// A transformed copy, which shares the triangles unless it is mirrored.
Mesh transformed(const Mesh& mesh, const Affine& transform);

/// All the parts as one mesh. Too many triangles for one body are refused before any is read.
Mesh merged(std::span<const PlacedGeometry> parts);

/// The geometry of one file. Nodes that show the same mesh in the same pose get the same Geometry.
class Geometries {
public:
    Geometries(File& file, const NodeTree& tree) : file_(file), tree_(tree) {}

    /// The node's mesh under `transform`: once, or once for each instance of EXT_mesh_gpu_instancing.
    std::vector<PlacedGeometry> of_node(const Node& node, const Affine& transform);
    /// The meshes of a node and of all below it, in the node's own frame.
    Geometry* of_subtree(const Node& root);
    /// A mesh with its default morph weights.
    Geometry* of_mesh(const Item& reference) { return morphed(file_.meshes.index_of(reference), {}); }

    Geometry* join(std::vector<PlacedGeometry> parts);
    Geometry* add(const Mesh& mesh);

    static bool is_instanced(const Node& node);

private:
    std::vector<double> morph_weights(std::size_t mesh, const Item& node_weights);
    Geometry* morphed(std::size_t mesh, const Item& node_weights);
    Geometry* deformed(std::size_t mesh, std::function<Deformation()> deformation);
    Deformation skinning(const Node& node, const Affine& world_to_node);
    std::vector<Affine> instances(const Node& node);

    File& file_;
    const NodeTree& tree_;
    std::deque<Geometry> all_;
    std::map<std::size_t, std::size_t> triangle_counts_;  ///< By mesh.
    std::map<std::pair<std::size_t, std::vector<double>>, Geometry*> by_mesh_and_weights_;
    std::map<std::size_t, Geometry*> by_subtree_;
    Budget placements_{max_nodes, "nodes and instances"};
};

}  // namespace tumble::server::gltf
