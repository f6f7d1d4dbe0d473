#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "tumble/protocol/message/command.hpp"
#include "tumble/protocol/message/fault.hpp"

namespace tumble::server {

inline constexpr std::size_t max_name_bytes = 128;

/// The living bodies of a room, by id, by name and by owner.
class Roster {
public:
    /// Whether a new body may be called this. No name at all is fine.
    [[nodiscard]] Check check_name(const std::string& name) const;

    /// Gives a body without a name its default one.
    void add(BodyInfo info);
    BodyInfo remove(BodyId body);
    void give_to_server(BodyId body);

    /// Null if there is no such body.
    [[nodiscard]] const BodyInfo* find(BodyId body) const;
    [[nodiscard]] const BodyInfo* find(const std::string& name) const;

    /// In order of id. The server's own bodies are not listed.
    [[nodiscard]] std::vector<BodyId> owned_by(PlayerId player) const;
    [[nodiscard]] std::size_t size() const { return size_; }

private:
    std::vector<BodyInfo> slots_;  ///< A free slot has the id None.
    std::unordered_map<std::string, BodyId> named_;
    std::set<std::pair<PlayerId, BodyId>> owned_;
    std::size_t size_ = 0;
};

}  // namespace tumble::server
