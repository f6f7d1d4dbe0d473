#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/assets/gltf/affine.hpp"
#include "server/assets/gltf/file.hpp"

namespace tumble::server::gltf {

struct Node {
    Item item;
    std::size_t index = 0;
    std::string_view name;
    const Node* parent = nullptr;
    std::vector<const Node*> children;
    Affine local;
    Affine world;

    [[nodiscard]] bool has_mesh() const { return item["mesh"].is_index(); }
    /// For a message: `node "Crate"`, or `node 3` if it has no name.
    [[nodiscard]] std::string label() const;
};

/// A file's nodes with their parents and their places in the world. It has no cycles.
class NodeTree {
public:
    /// `placement` puts the file's origin in the world.
    NodeTree(const File& file, const Affine& placement);
    NodeTree(const NodeTree&) = delete;
    NodeTree& operator=(const NodeTree&) = delete;

    /// Any node, since skins and colliders may refer to one outside the scene.
    const Node& operator[](std::size_t index) const { return nodes_[index]; }
    [[nodiscard]] std::size_t size() const { return nodes_.size(); }
    [[nodiscard]] const Affine& placement() const { return placement_; }

    /// The nodes of the default scene, breadth first. Without a default it is the first scene, or else every node.
    [[nodiscard]] const std::vector<const Node*>& scene() const { return scene_; }

private:
    std::vector<const Node*> walk(const File& file, const std::vector<std::size_t>& roots, bool in_scene);

    Affine placement_;
    std::vector<Node> nodes_;
    std::vector<bool> visited_;
    std::vector<const Node*> scene_;
};

}  // namespace tumble::server::gltf
