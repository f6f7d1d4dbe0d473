#include "server/assets/gltf/notes.hpp"

namespace tumble::server::gltf {

void Notes::add(const Node& node, const std::string& text) {
    const auto kind = std::ranges::find(kinds_, text, &Kind::text);
    if (kind != kinds_.end()) {
        if (kind->last != &node) ++kind->others;
        kind->last = &node;
    } else if (kinds_.size() < max_kinds) {
        kinds_.push_back({text, &node, &node});
    } else {
        ++left_out_;
    }
}

std::vector<std::string> Notes::lines() const {
    std::vector<std::string> out;
    for (const Kind& kind : kinds_) {
        const std::string others = kind.others > 0 ? " and " + std::to_string(kind.others) + " more" : "";
        out.push_back(kind.first->label() + others + ": " + kind.text);
    }
    if (left_out_ > 0) out.push_back(std::to_string(left_out_) + " more notes are left out");
    return out;
}

}  // namespace tumble::server::gltf
