#pragma once

#include <algorithm>
#include <string>

#include "protocol/message/body.hpp"

namespace tumble::server {

/// Null for a body that everyone may see.
inline const Visibility* visibility_of(const BodyInfo& body) {
    return body.traits && body.traits->visible_to ? &*body.traits->visible_to : nullptr;
}

/// Someone from whom bodies may be hidden.
struct Viewer {
    PlayerId player = PlayerId::Server;
    std::string team;
    bool sees_all = false;

    [[nodiscard]] bool sees(PlayerId owner, const Visibility& visibility) const {
        return sees_all || owner == player || std::ranges::count(visibility.players, player) > 0 ||
               std::ranges::count(visibility.teams, team) > 0;
    }

    [[nodiscard]] bool sees(const BodyInfo& body) const {
        const Visibility* visibility = visibility_of(body);
        return visibility == nullptr || sees(body.owner, *visibility);
    }

    bool operator==(const Viewer&) const = default;
};

}  // namespace tumble::server
