#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "server/assets/gltf/node_tree.hpp"

namespace tumble::server::gltf {

/// What a level's author should know although it is no error. All nodes with the same note share one line.
class Notes {
public:
    /// Notes of further kinds are only counted.
    static constexpr std::size_t max_kinds = 50;

    void add(const Node& node, const std::string& text);

    /// Each is like `node "Crate" and 3 more: TEXT`.
    [[nodiscard]] std::vector<std::string> lines() const;

private:
    struct Kind {
        std::string text;
        const Node* first;
        const Node* last;
        std::size_t others = 0;
    };

    std::vector<Kind> kinds_;
    std::size_t left_out_ = 0;
};

}  // namespace tumble::server::gltf
