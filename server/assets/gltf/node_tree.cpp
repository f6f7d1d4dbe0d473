// Follows section 3.5 (scenes and nodes) of the glTF 2.0 specification.

#include "server/assets/gltf/node_tree.hpp"

#include "protocol/message/text.hpp"

namespace tumble::server::gltf {
namespace {

Affine local_transform(const Item& node, bool lenient) {
    const auto given = [&](std::string_view key, std::size_t count) {
        const Item item = node[key];
        return lenient && !item.has_numbers(count) ? Item() : item;
    };
    if (const Item matrix = given("matrix", 16)) return Affine::from_matrix(matrix.numbers_or<16>({}));
    const auto [x, y, z] = given("translation", 3).numbers_or<3>({});
    const auto [i, j, k, w] = given("rotation", 4).numbers_or<4>({0, 0, 0, 1});
    const auto [width, height, depth] = given("scale", 3).numbers_or<3>({1, 1, 1});
    return Affine::from_parts({x, y, z}, {i, j, k, w}, {width, height, depth});
}

std::vector<std::size_t> nodes_without_parents(const File& file) {
    std::vector<bool> is_child(file.nodes.size());
    for (std::size_t i = 0; i < file.nodes.size(); ++i) {
        for (const Item& child : file.nodes[i]["children"].items()) {
            if (child.is_index() && child.whole() < is_child.size()) is_child[child.whole()] = true;
        }
    }
    std::vector<std::size_t> roots;
    for (std::size_t i = 0; i < is_child.size(); ++i) {
        if (!is_child[i]) roots.push_back(i);
    }
    return roots;
}

}  // namespace

std::string Node::label() const { return "node " + (name.empty() ? std::to_string(index) : quote(name)); }

NodeTree::NodeTree(const File& file, const Affine& placement)
    : placement_(placement), nodes_(file.nodes.size()), visited_(file.nodes.size()) {
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
        nodes_[i] = {.item = file.nodes[i], .index = i};
        nodes_[i].name = nodes_[i].item["name"].text();
    }
    const List scenes(file.root["scenes"]);
    if (scenes.size() == 0) {
        scene_ = walk(file, nodes_without_parents(file), true);
        for (const Node& node : nodes_) {
            if (!visited_[node.index]) refuse(node.label() + " is in or below a cycle of nodes");
        }
        return;
    }
    const Item scene = file.root["scene"].is_index() ? scenes.at(file.root["scene"]) : scenes[0];
    std::vector<std::size_t> roots;
    for (const Item& root : scene["nodes"].items()) roots.push_back(file.nodes.index_of(root));
    scene_ = walk(file, roots, true);
    if (scene_.size() < nodes_.size()) walk(file, nodes_without_parents(file), false);
}

/// Outside the scene, a fault in the tree is no error.
std::vector<const Node*> NodeTree::walk(const File& file, const std::vector<std::size_t>& roots, bool in_scene) {
    std::vector<const Node*> order;
    const auto visit = [&](std::size_t index, Node* parent) {
        Node& node = nodes_[index];
        if (visited_[index] && in_scene) refuse(node.label() + " has two parents");
        if (visited_[index]) return;
        visited_[index] = true;
        node.local = local_transform(node.item, file.use == Use::Shape || !in_scene);
        node.world = (parent ? parent->world : placement_) * node.local;
        if (in_scene && !node.world.is_moderate()) refuse(node.label() + ": its transform is too large");
        node.parent = parent;
        if (parent) parent->children.push_back(&node);
        order.push_back(&node);
    };
    for (const std::size_t root : roots) visit(root, nullptr);
    for (std::size_t next = 0; next < order.size();) {
        Node& parent = nodes_[order[next++]->index];
        for (const Item& child : parent.item["children"].items()) {
            const bool exists = child.is_index() && child.whole() < nodes_.size();
            if (exists || in_scene) visit(file.nodes.index_of(child), &parent);
        }
    }
    return order;
}

}  // namespace tumble::server::gltf
