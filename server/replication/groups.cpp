#include "server/replication/groups.hpp"

#include <algorithm>
#include <optional>
#include <tuple>

namespace tumble::server {
namespace {

// The longest side of a group's box, in metres. The two differ so that bodies do not go to and fro.
constexpr double joining_extent = 5;
constexpr double leaving_extent = 9;

/// The side of the grid's cubes, in metres. A group is filed under the cube that holds its middle.
constexpr double region_side = 32;

/// A group with a member of a larger bounding radius is in no cube, and every view tests it.
constexpr float ordinary_radius = 8;
constexpr std::uint64_t everywhere = ~std::uint64_t{0};

/// How often a small group that moves looks for another to join, in ticks.
constexpr Tick merge_interval = 64;

using Cube = std::array<std::int64_t, 3>;

Cube cube_of(const Position& place, double offset = 0) {
    constexpr double last = (1 << 20) - 1;
    Cube cube;
    for (std::size_t i = 0; i < 3; ++i) {
        const double from_corner = std::clamp((place[i] + offset) / region_side, -last, last) + last + 0.5;
        cube[i] = static_cast<std::int64_t>(from_corner);
    }
    return cube;
}

std::uint64_t key_of(const Cube& cube) { return static_cast<std::uint64_t>(cube[0] << 42 | cube[1] << 21 | cube[2]); }

std::uint64_t region_of(const Position& place, float bounding_radius) {
    return bounding_radius > ordinary_radius ? everywhere : key_of(cube_of(place));
}

/// The longest side of the box around a group and another box.
double joint_extent(const Group& group, const Position& low, const Position& high) {
    double extent = 0;
    for (std::size_t i = 0; i < 3; ++i) {
        extent = std::max(extent, std::max(group.high[i], high[i]) - std::min(group.low[i], low[i]));
    }
    return extent;
}

/// Whether that many bodies fit in one datagram as plain states, with their details.
bool fits(std::size_t bodies, std::size_t detail_bytes) {
    const std::size_t details = detail_bytes > 0 ? details_overhead + detail_bytes : 0;
    return bodies * sizeof(PlainState) + details <= packed::max_chunk_bodies * sizeof(PlainState);
}

auto find_member(Group& group, std::uint32_t slot) {
    return std::ranges::find_if(group.members, [&](const Group::Member& member) { return member.slot >= slot; });
}

}  // namespace

void Groups::begin(Tick tick) {
    tick_ = tick;
    indices_.recycle();
    touched_.clear();
    woken_.clear();
    migrants_.clear();
}

Group& Groups::touch(GroupIndex index) {
    Group& group = groups_[index];
    if (group.changed == tick_) return group;
    if (group.changed + 1 < tick_ || group.changed == 0) woken_.push_back(index);
    touched_.push_back(index);
    changed_ = group.changed = tick_;
    group.speed = 0;
    return group;
}

void Groups::remove(std::uint32_t slot) {
    Group& group = touch(group_of_[slot]);
    group.members.erase(find_member(group, slot));
    group.detail_bytes -= needs_[slot].detail_bytes;
}

void Groups::move(std::uint32_t slot, const Position& position, float speed) {
    Group& group = touch(group_of_[slot]);
    find_member(group, slot)->position = position;
    group.speed = std::max(group.speed, speed);
}

void Groups::resize(std::uint32_t slot, float bounding_radius, Needs needs) {
    const Group::Member member = *find_member(groups_[group_of_[slot]], slot);
    if (member.bounding_radius == bounding_radius && needs_[slot] == needs) return;
    remove(slot);
    needs_[slot] = needs;
    migrants_.push_back({member.position, slot, bounding_radius});
}

void Groups::regroup() {
    for (const GroupIndex index : touched_) {
        remove_outliers(index);
        Group& group = groups_[index];
        if ((tick_ + index) % merge_interval == 0 && could_merge(index)) {
            migrants_.insert(migrants_.end(), group.members.begin(), group.members.end());
            group.members.clear();
            group.detail_bytes = 0;
        }
        if (group.members.empty()) {
            unfile(index);
            indices_.give_back(index);
            group.changed = 0;
        }
    }
    for (const Group::Member& member : migrants_) place(member);
}

void Groups::add(const Group::Member& member, Needs needs) {
    if (member.slot >= group_of_.size()) {
        group_of_.resize(member.slot + 1);
        needs_.resize(member.slot + 1);
    }
    needs_[member.slot] = needs;
    place(member);
}

void Groups::place(const Group::Member& member) {
    const auto [detail_bytes, solitary] = needs_[member.slot];
    const std::uint64_t region = region_of(member.position, member.bounding_radius);
    std::optional<GroupIndex> best;
    double best_extent = joining_extent;
    for (const GroupIndex index : regions_[region]) {
        if (solitary) break;
        if (groups_[index].solitary) continue;
        if (!fits(groups_[index].members.size() + 1, groups_[index].detail_bytes + detail_bytes)) continue;
        const double extent = joint_extent(groups_[index], member.position, member.position);
        if (extent <= best_extent) std::tie(best, best_extent) = std::pair(index, extent);
    }
    if (!best) {
        best = indices_.take();
        if (*best == groups_.size()) groups_.emplace_back();
        groups_[*best].solitary = solitary;
        file(*best, region);
    }
    Group& group = touch(*best);
    group.members.insert(find_member(group, member.slot), member);
    group.detail_bytes += detail_bytes;
    group_of_[member.slot] = *best;
    refit(*best);
}

void Groups::refit(GroupIndex index) {
    Group& group = groups_[index];
    group.low = group.high = group.members.front().position;
    group.bounding_radius = 0;
    for (const Group::Member& member : group.members) {
        group.bounding_radius = std::max(group.bounding_radius, member.bounding_radius);
        for (std::size_t i = 0; i < 3; ++i) {
            group.low[i] = std::min(group.low[i], member.position[i]);
            group.high[i] = std::max(group.high[i], member.position[i]);
        }
    }
    Position middle;
    for (std::size_t i = 0; i < 3; ++i) middle[i] = (group.low[i] + group.high[i]) / 2;
    if (const std::uint64_t region = region_of(middle, group.bounding_radius); region != group.region) {
        unfile(index);
        file(index, region);
    }
}

/// While the group is too spread out, the member furthest from its mean leaves.
void Groups::remove_outliers(GroupIndex index) {
    Group& group = groups_[index];
    while (!group.members.empty()) {
        refit(index);
        if (joint_extent(group, group.low, group.high) <= leaving_extent) return;
        Position mean{};
        for (const Group::Member& member : group.members) {
            for (std::size_t i = 0; i < 3; ++i)
                mean[i] += member.position[i] / static_cast<double>(group.members.size());
        }
        const auto outlier = std::ranges::max_element(group.members, {}, [&](const Group::Member& member) {
            return std::hypot(member.position[0] - mean[0], member.position[1] - mean[1], member.position[2] - mean[2]);
        });
        migrants_.push_back(*outlier);
        group.detail_bytes -= needs_[outlier->slot].detail_bytes;
        group.members.erase(outlier);
    }
}

bool Groups::could_merge(GroupIndex index) const {
    const Group& group = groups_[index];
    if (group.members.empty() || group.solitary) return false;
    return std::ranges::any_of(regions_.at(group.region), [&](GroupIndex other) {
        const std::size_t size = groups_[other].members.size();
        return other != index && !groups_[other].solitary && size >= group.members.size() &&
               fits(size + group.members.size(), groups_[other].detail_bytes + group.detail_bytes) &&
               joint_extent(groups_[other], group.low, group.high) <= joining_extent;
    });
}

void Groups::file(GroupIndex index, std::uint64_t region) {
    groups_[index].region = region;
    regions_[region].push_back(index);
}

void Groups::unfile(GroupIndex index) {
    const auto region = regions_.find(groups_[index].region);
    std::erase(region->second, index);
    if (region->second.empty()) regions_.erase(region);
}

void Groups::find_near(const Position& center, double radius, std::vector<GroupIndex>& found) const {
    found.clear();
    const auto take = [&](std::uint64_t key) {
        const auto region = regions_.find(key);
        if (region != regions_.end()) found.insert(found.end(), region->second.begin(), region->second.end());
    };
    const double range = radius + ordinary_radius + leaving_extent / 2;
    if (const double across = 2 * range / region_side; across * across * across > size()) {
        for (GroupIndex index = 0; index < size(); ++index) found.push_back(index);
        return;
    }
    take(everywhere);
    const Cube first = cube_of(center, -range);
    const Cube last = cube_of(center, range);
    for (std::int64_t x = first[0]; x <= last[0]; ++x) {
        for (std::int64_t y = first[1]; y <= last[1]; ++y) {
            for (std::int64_t z = first[2]; z <= last[2]; ++z) take(key_of({x, y, z}));
        }
    }
}

}  // namespace tumble::server
