#pragma once

#include <optional>

#include "server/replication/frame.hpp"

namespace tumble::server {

/// How a client's sight has changed.
struct InterestChanges {
    std::vector<std::uint32_t> entered;  ///< Slots.
    std::vector<BodyId> left;
    std::vector<BodyId> despawned;
    std::vector<GroupIndex> shown;  ///< Groups that are in sight and may have begun to change.
    bool hid_groups = false;

    void clear();
};

/// Which bodies one client has been told of. A group is in sight while any of its members is.
class InterestSet {
public:
    InterestSet(const Frame& frame, PlayerId player, const View& view);

    /// Takes effect at the next look().
    void aim(const View& view);

    /// Follows each Frame::apply(): new bodies come into sight at once.
    void follow(InterestChanges& news);

    /// Lets in the bodies that have come near, up to about `most`, and lets go of those that are far.
    void look(InterestChanges& news, std::size_t most);

    /// Makes the next look() take in even the bodies that have not moved.
    void unsettle() { unsettled_ = true; }

    [[nodiscard]] bool sees(std::uint32_t slot) const { return bodies_.contains(slot); }
    [[nodiscard]] bool sees_group(GroupIndex group) const { return groups_.contains(group); }
    [[nodiscard]] bool sees_everywhere() const { return std::isinf(radius_); }

    /// None for a view of the whole world that names no place.
    [[nodiscard]] std::optional<Place> center() const { return focused_ ? std::optional(center_) : std::nullopt; }

    /// The sum over the bodies in sight.
    [[nodiscard]] std::uint32_t checksum(bool of_packed) const;

private:
    void track_body();
    [[nodiscard]] bool within(const Group::Member& member, double radius) const;
    [[nodiscard]] bool owns(std::uint32_t slot) const { return frame_.description(slot).info.owner == player_; }
    void show(GroupIndex group, InterestChanges& news);
    void review(GroupIndex group, InterestChanges& news, std::size_t most);

    const Frame& frame_;
    PlayerId player_;
    BodyId followed_ = BodyId::None;
    Place center_{};
    double radius_ = 0;
    double leaving_radius_ = 0;
    bool focused_ = false;
    bool unsettled_ = true;
    Tick looked_ = 0;
    IndexSet bodies_;
    IndexSet groups_;
};

}  // namespace tumble::server
