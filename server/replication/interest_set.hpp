#pragma once

#include <optional>

#include "server/replication/frame.hpp"

namespace tumble::server {

/// How a client's interest set has changed.
struct InterestChanges {
    std::vector<std::uint32_t> entered;  ///< Slots.
    std::vector<BodyId> left;
    std::vector<BodyId> despawned;
    std::vector<GroupIndex> shown;  ///< Groups that are in view and may have begun to change.
    bool hid_groups = false;

    void clear();
};

/// Interest management: which bodies one client has been told of. A group is in view while any of its members is.
class InterestSet {
public:
    InterestSet(const Frame& frame, Viewer viewer, const View& view);

    /// Takes effect at the next follow().
    void set_viewer(const Viewer& viewer);
    [[nodiscard]] bool has_new_viewer() const { return new_viewer_; }

    /// Takes effect at the next update().
    void set_view(const View& view);

    /// Call it after each Frame::apply(). New and edited bodies in view are added at once, and those
    /// that are now hidden are removed.
    void follow(InterestChanges& interest_changes);

    /// Adds the bodies that have come into view, up to about `most`, and removes those that have left it.
    void update(InterestChanges& interest_changes, std::size_t most);

    /// Makes the next update() test even the bodies that have not moved.
    void invalidate() { invalid_ = true; }

    [[nodiscard, gnu::always_inline]] bool sees(std::uint32_t slot) const { return bodies_.contains(slot); }
    /// Also for a body that the last step's events name and that has gone.
    [[nodiscard]] bool hides(BodyId body) const { return frame_.restrictions().hides(body, viewer_); }
    [[nodiscard]] bool may_hide() const { return !frame_.restrictions().empty(); }
    [[nodiscard]] bool sees_group(GroupIndex group) const { return groups_.contains(group); }
    [[nodiscard]] bool sees_everywhere() const { return std::isinf(radius_); }

    /// None for a view of the whole world that names no place.
    [[nodiscard]] std::optional<Position> center() const { return focused_ ? std::optional(center_) : std::nullopt; }

    /// The sum over the bodies in view.
    [[nodiscard]] std::uint32_t checksum(Encoding encoding) const;

    void prefetch_buffers() const {
        bodies_.prefetch_buffers();
        groups_.prefetch_buffers();
    }

private:
    void track_body();
    [[nodiscard]] bool within(const Group::Member& member, double radius) const;
    [[nodiscard]] bool owns(std::uint32_t slot) const { return frame_.description(slot).info.owner == viewer_.player; }
    void show(GroupIndex group, InterestChanges& interest_changes);
    void conceal(BodyId body, InterestChanges& interest_changes);
    void admit(std::uint32_t slot, InterestChanges& interest_changes);
    void review(GroupIndex group, InterestChanges& interest_changes, std::size_t most);

    const Frame& frame_;
    Viewer viewer_;
    bool new_viewer_ = false;
    BodyId followed_ = BodyId::None;
    Position center_{};
    double radius_ = 0;
    double leaving_radius_ = 0;
    bool focused_ = false;
    bool invalid_ = true;
    Tick last_update_ = 0;
    IndexSet bodies_;
    IndexSet groups_;
};

}  // namespace tumble::server
