#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "protocol/message/basics.hpp"

namespace tumble {

/// An error in nested input, with the path to the field at fault. Each enclosing level prepends its own key.
struct Fault {
    std::string problem;
    std::string path;  ///< "bodies[3].shape.radius"

    Fault inside(std::string_view key) && {
        if (!key.empty()) path.insert(0, std::string(key) + (path.empty() || path.front() == '[' ? "" : "."));
        return std::move(*this);
    }

    Fault inside(std::size_t index) && { return std::move(*this).inside('[' + std::to_string(index) + ']'); }

    [[nodiscard]] std::string message() const { return path.empty() ? problem : path + ": " + problem; }
};

/// Empty when all is well.
using Check = std::optional<Fault>;

template <class Key>
Check inside(const Key& key, Check check) {
    if (check) return std::move(*check).inside(key);
    return {};
}

/// Calls `check` on each item of the list called `key`, up to the first fault.
Check check_each(std::string_view key, auto& list, const auto& check) {
    for (std::size_t index = 0; index < list.size(); ++index) {
        if (Check fault = check(list[index])) return inside(key, inside(index, std::move(fault)));
    }
    return {};
}

}  // namespace tumble
