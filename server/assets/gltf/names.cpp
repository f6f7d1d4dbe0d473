#include "server/assets/gltf/names.hpp"

#include "protocol/message/text.hpp"
#include "server/sim/texts.hpp"

namespace tumble::server::gltf {

void assign_names(const std::vector<NameRequest>& requests, const std::string& prefix, Notes& notes) {
    std::unordered_map<std::string, const Node*> owners;
    std::vector<const NameRequest*> repeats;
    for (const NameRequest& request : requests) {
        const Node& node = *request.node;
        std::string wanted = request.name->empty() ? std::string(node.name) : *request.name;
        if (wanted.empty()) wanted = "node" + std::to_string(node.index);
        std::string& name = *request.name;
        name = first_bytes(prefix + escape(wanted), request.max_bytes);
        if (name.starts_with('#')) name[0] = '_';
        if (name != prefix + wanted) notes.add(node, "its name was changed to a valid one");
        const auto [owner, is_new] = owners.try_emplace(name, &node);
        if (is_new) continue;
        repeats.push_back(&request);
        if (owner->second != &node) notes.add(node, "its name is taken, so it has a number after it");
    }

    // These come last, so that none takes a name that a later node really has.
    std::unordered_map<std::string, std::size_t> numbers;
    for (const NameRequest* request : repeats) {
        constexpr std::size_t room_for_number = 8;
        const std::string stem(first_bytes(*request->name, request->max_bytes - room_for_number));
        std::size_t& number = numbers.try_emplace(stem, 1).first->second;
        do {
            *request->name = stem + '.' + std::to_string(++number);
        } while (!owners.try_emplace(*request->name, request->node).second);
    }
}

Visuals::Visuals(const NodeTree& tree, std::string served_as) : served_as_(std::move(served_as)) {
    for (std::size_t i = 0; i < tree.size() && !served_as_.empty(); ++i) ++uses_[tree[i].name];
}

std::string Visuals::of(const Node& node, std::optional<std::size_t> instance) const {
    if (served_as_.empty()) return {};
    const bool by_name = !instance && !node.name.empty() && !node.name.starts_with('/') && uses_.at(node.name) == 1 &&
                         is_printable(node.name) && served_as_.size() + node.name.size() < max_visual_bytes;
    if (by_name) return served_as_ + '#' + std::string(node.name);
    return served_as_ + "#/nodes/" + std::to_string(node.index) + (instance ? '/' + std::to_string(*instance) : "");
}

}  // namespace tumble::server::gltf
