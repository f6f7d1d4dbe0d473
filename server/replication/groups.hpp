#pragma once

#include <array>
#include <cmath>
#include <span>
#include <unordered_map>
#include <vector>

#include "protocol/snapshot/chunk.hpp"
#include "server/replication/index_set.hpp"

namespace tumble::server {

using Position = std::array<double, 3>;
using GroupIndex = std::uint32_t;

/// What a snapshot's `details` take besides their own bytes, with the worst padding.
inline constexpr std::size_t details_overhead = 24;

/// A few bodies that are near each other. They are encoded, ranked and acknowledged as one, which is what makes a
/// client cheap: its work goes by groups, and the bytes are shared.
struct Group {
    struct Member {
        Position position{};
        std::uint32_t slot = 0;
        float bounding_radius = 0;  ///< Infinite for a body that is seen from everywhere.
    };

    std::vector<Member> members;  ///< In order of slot. Empty while the group is free.
    Position low{};               ///< A corner of the box around the members' positions.
    Position high{};
    float bounding_radius = 0;  ///< The largest of any member.
    float speed = 0;            ///< The speed of the fastest member that last changed, in m/s.
    Tick changed = 0;
    std::uint64_t region = 0;
    std::uint32_t detail_bytes = 0;  ///< The most that the members' details can take.
    bool solitary = false;           ///< It has one member, and takes no other.

    /// From a point to the box around the members' positions.
    [[nodiscard]] double squared_distance(const Position& from) const {
        double sum = 0;
        for (std::size_t i = 0; i < 3; ++i) {
            const double outside = from[i] - std::min(std::max(from[i], low[i]), high[i]);
            sum += outside * outside;
        }
        return sum;
    }
};

/// Keeps every body of a world in a group. A group moves with its members, so even a fast body keeps its baselines.
/// A step is begin(); remove(), move() and resize() for the bodies that were there; regroup(); and add() for the new
/// ones.
class Groups {
public:
    /// What a body asks of its group.
    struct Needs {
        std::uint32_t detail_bytes = 0;  ///< The most that its detail can take.
        bool solitary = false;
        bool operator==(const Needs&) const = default;
    };

    void begin(Tick tick);
    void remove(std::uint32_t slot);
    void move(std::uint32_t slot, const Position& position, float speed);
    /// If the radius or the needs have changed, the body leaves its group, and regroup() places it again. It must then
    /// not be moved again in this step.
    void resize(std::uint32_t slot, float bounding_radius, Needs needs);
    void regroup();
    void add(const Group::Member& member, Needs needs);

    [[nodiscard]] const Group& operator[](GroupIndex index) const { return groups_[index]; }
    [[nodiscard]] GroupIndex size() const { return static_cast<GroupIndex>(groups_.size()); }
    [[nodiscard]] GroupIndex group_of(std::uint32_t slot) const { return group_of_[slot]; }

    /// The last tick at which any group changed.
    [[nodiscard]] Tick changed() const { return changed_; }

    // What the last step did.

    /// Groups that changed, and had not in the step before.
    [[nodiscard]] std::span<const GroupIndex> woken() const { return woken_; }
    [[nodiscard]] std::span<const GroupIndex> dissolved() const { return indices_.retired(); }
    /// Bodies that went to another group.
    [[nodiscard]] std::span<const Group::Member> migrants() const { return migrants_; }

    /// Lists at least the groups with a member whose bounding sphere comes within `radius` of `center`.
    void find_near(const Position& center, double radius, std::vector<GroupIndex>& found) const;

private:
    Group& touch(GroupIndex index);
    void place(const Group::Member& member);
    void refit(GroupIndex index);
    void remove_outliers(GroupIndex index);
    [[nodiscard]] bool could_merge(GroupIndex index) const;
    void file(GroupIndex index, std::uint64_t region);
    void unfile(GroupIndex index);

    std::vector<Group> groups_;
    std::vector<GroupIndex> group_of_;
    std::vector<Needs> needs_;  ///< By slot.
    IndexPool indices_;
    std::unordered_map<std::uint64_t, std::vector<GroupIndex>> regions_;
    Tick tick_ = 0;
    Tick changed_ = 0;
    std::vector<GroupIndex> touched_;
    std::vector<GroupIndex> woken_;
    std::vector<Group::Member> migrants_;
};

}  // namespace tumble::server
