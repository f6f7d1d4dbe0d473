#pragma once

#include <cstddef>
#include <vector>

#include "server/assets/gltf/affine.hpp"
#include "server/assets/gltf/file.hpp"

namespace tumble::server::gltf {

/// How a node poses its mesh.
struct Deformation {
    std::vector<double> morph_weights;
    std::vector<Affine> joints;  ///< For each joint of its skin, from the mesh's own frame to the node's.
    Affine unweighted;           ///< The same, for a vertex that no joint holds.
};

/// The number of triangles that a mesh's accessors declare. It reads no buffer.
std::size_t count_triangles(const File& file, const Item& mesh);

/// A mesh's triangles, strips and fans in the file's order, with only the vertices that they use. Points and lines are
/// left out.
Mesh read_triangles(File& file, const Item& mesh, const Deformation& deformation);

}  // namespace tumble::server::gltf
