#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "protocol/message/command.hpp"
#include "protocol/message/fault.hpp"

namespace tumble::server {

inline constexpr std::size_t max_name_bytes = 128;

template <class Info>
struct RosterCopy {
    std::vector<Info> slots;     ///< A free slot has the id None.
    std::uint64_t revision = 0;  ///< The roster's revision when it was copied.
};

/// The living bodies or joints of a simulation, by id, by name and by owner.
template <class Info>
class Roster {
public:
    using Id = decltype(Info::id);

    /// Checks the name for a new body or joint. An empty name is fine.
    [[nodiscard]] Check check_name(const std::string& name) const;

    /// An empty name is replaced by the default one, made of the id.
    const Info& add(Info info);
    Info remove(Id id);
    void give(Id id, PlayerId owner);
    /// The caller may change anything but the id, the name and the owner.
    Info& edit(Id id);

    /// Copies only the slots that have changed since it last filled that copy.
    void copy_to(RosterCopy<Info>& copy) const;
    [[nodiscard]] std::uint64_t changes_since(const RosterCopy<Info>& copy) const { return revision_ - copy.revision; }

    /// Null if there is none.
    [[nodiscard]] const Info* find(Id id) const;
    [[nodiscard]] const Info* find(const std::string& name) const;
    /// The error for a reference that finds nothing.
    [[nodiscard]] static Fault not_found(const std::variant<Id, std::string>& reference);

    /// Needs a slot that is in use.
    [[nodiscard]] Id id_in(std::size_t slot) const { return slots_[slot].id; }

    /// In order of slot.
    [[nodiscard]] std::vector<Id> all() const;
    /// In order of id. The server's own are not listed.
    [[nodiscard]] std::vector<Id> owned_by(PlayerId player) const;
    [[nodiscard]] std::size_t size() const { return size_; }
    /// 0 for the server.
    [[nodiscard]] std::size_t count_owned_by(PlayerId player) const;

private:
    static constexpr std::string_view noun = std::is_same_v<Id, BodyId> ? "body" : "joint";

    void disown(PlayerId player, Id id);

    std::vector<Info> slots_;               ///< A free slot has the id None.
    std::vector<std::uint64_t> revisions_;  ///< By slot: `revision_` as of its last change.
    std::uint64_t revision_ = 0;
    std::unordered_map<std::string, Id> named_;
    std::unordered_map<PlayerId, std::set<Id>> owned_;  ///< No set is empty.
    std::size_t size_ = 0;
};

}  // namespace tumble::server
