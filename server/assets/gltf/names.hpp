#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "server/assets/gltf/notes.hpp"

namespace tumble::server::gltf {

/// Something that is to be named after a node, unless `name` already holds another name.
struct NameRequest {
    const Node* node;
    std::string* name;
    std::size_t max_bytes;
};

/// Gives each a name that is valid and unique among them. The first to ask for a name gets it, and the next "NAME.2".
void assign_names(const std::vector<NameRequest>& requests, const std::string& prefix, Notes& notes);

/// Tells a client which node to draw for a body.
class Visuals {
public:
    Visuals(const NodeTree& tree, std::string served_as);

    /// "FILE#NAME", or "FILE#/nodes/3" if the name does not single out the node, or "FILE#/nodes/3/0" for an instance.
    /// Empty if the file is not served.
    [[nodiscard]] std::string of(const Node& node, std::optional<std::size_t> instance) const;

private:
    std::string served_as_;
    std::unordered_map<std::string_view, std::size_t> uses_;  ///< How many nodes have each name.
};

}  // namespace tumble::server::gltf
