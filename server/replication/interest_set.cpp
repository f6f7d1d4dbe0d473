#include "server/replication/interest_set.hpp"

#include <algorithm>
#include <limits>

namespace tumble::server {
namespace {

/// A body leaves this much further out than it enters: a fraction of the radius, and metres.
constexpr double hysteresis_fraction = 0.1;
constexpr double hysteresis_metres = 0.5;

}  // namespace

void InterestChanges::clear() {
    entered.clear();
    left.clear();
    despawned.clear();
    shown.clear();
    hid_groups = false;
}

InterestSet::InterestSet(const Frame& frame, Viewer viewer, const View& view)
    : frame_(frame), viewer_(std::move(viewer)) {
    set_view(view);
}

void InterestSet::set_viewer(const Viewer& viewer) { new_viewer_ |= std::exchange(viewer_, viewer) != viewer; }

void InterestSet::set_view(const View& view) {
    const auto or_unbounded = [](double radius) {
        return radius > 0 ? radius : std::numeric_limits<double>::infinity();
    };
    radius_ = std::min(or_unbounded(view.radius), or_unbounded(frame_.settings().max_view_radius));
    leaving_radius_ = radius_ * (1 + hysteresis_fraction) + hysteresis_metres;
    center_ = {view.center.x, view.center.y, view.center.z};
    followed_ = view.body;
    focused_ = !sees_everywhere() || view != View{};
    invalid_ = true;
    track_body();
}

void InterestSet::track_body() {
    if (!frame_.contains(followed_) || hides(followed_)) return;
    const Position& position = frame_.entry(slot_of(followed_)).plain.position;
    if (std::exchange(center_, position) != position && !sees_everywhere()) last_update_ = 0;
}

bool InterestSet::within(const Group::Member& member, double radius) const {
    const double x = member.position[0] - center_[0];
    const double y = member.position[1] - center_[1];
    const double z = member.position[2] - center_[2];
    return x * x + y * y + z * z <= (radius + member.bounding_radius) * (radius + member.bounding_radius);
}

void InterestSet::show(GroupIndex group, InterestChanges& interest_changes) {
    if (groups_.insert(group)) interest_changes.shown.push_back(group);
}

void InterestSet::follow(InterestChanges& interest_changes) {
    const Groups& groups = frame_.groups();
    track_body();
    for (const GroupIndex group : groups.dissolved()) interest_changes.hid_groups |= groups_.erase(group);
    for (const BodyId body : frame_.removed()) {
        if (bodies_.erase(slot_of(body))) interest_changes.despawned.push_back(body);
    }
    thread_local std::vector<BodyId> reconsidered;
    reconsidered.clear();
    for (const Frame::Description& before : frame_.edited()) reconsidered.push_back(before.info.id);
    if (std::exchange(new_viewer_, false)) {
        frame_.restrictions().for_each([](BodyId body) { reconsidered.push_back(body); });
        std::ranges::sort(reconsidered);
    }
    for (const BodyId body : reconsidered) conceal(body, interest_changes);
    for (const GroupIndex group : groups.woken()) {
        if (sees_group(group)) interest_changes.shown.push_back(group);
    }
    for (const Group::Member& migrant : groups.migrants()) {
        if (sees(migrant.slot)) show(groups.group_of(migrant.slot), interest_changes);
    }
    for (const BodyId body : reconsidered) admit(slot_of(body), interest_changes);
    for (const std::uint32_t slot : frame_.added()) admit(slot, interest_changes);
}

/// Removes the body if it is hidden, and its group, which has no other.
void InterestSet::conceal(BodyId body, InterestChanges& interest_changes) {
    if (!hides(body)) return;
    if (bodies_.erase(slot_of(body))) interest_changes.left.push_back(body);
    interest_changes.hid_groups |= groups_.erase(frame_.groups().group_of(slot_of(body)));
}

/// Adds the body if it is in view.
void InterestSet::admit(std::uint32_t slot, InterestChanges& interest_changes) {
    if (sees(slot) || hides(frame_.entry(slot).plain.id)) return;
    if (!owns(slot) && !within({frame_.entry(slot).plain.position, slot, frame_.bounding_radius(slot)}, radius_))
        return;
    bodies_.insert(slot);
    interest_changes.entered.push_back(slot);
    show(frame_.groups().group_of(slot), interest_changes);
}

void InterestSet::update(InterestChanges& interest_changes, std::size_t most) {
    const Groups& groups = frame_.groups();
    if (!invalid_ && (sees_everywhere() || groups.changed() <= last_update_)) return;
    const bool thorough = std::exchange(invalid_, false) || last_update_ == 0;
    const auto may_differ = [&](GroupIndex group) { return thorough || groups[group].changed > last_update_; };

    groups_.for_each([&](GroupIndex group) {
        if (may_differ(group)) review(group, interest_changes, most);
    });
    thread_local std::vector<GroupIndex> near;
    groups.find_near(center_, radius_, near);
    for (const GroupIndex group : near) {
        if (sees_group(group) || !may_differ(group)) continue;
        const double range = radius_ + groups[group].bounding_radius;
        if (groups[group].squared_distance(center_) <= range * range) review(group, interest_changes, most);
    }
    last_update_ = frame_.tick();
}

void InterestSet::review(GroupIndex group, InterestChanges& interest_changes, std::size_t most) {
    const std::vector<Group::Member>& members = frame_.groups()[group].members;
    if (frame_.groups()[group].solitary && !members.empty() && hides(frame_.entry(members.front().slot).plain.id))
        return;
    // One bit for each member, gathered without branches, since which members cross the edge is unpredictable.
    std::uint32_t seen = 0;
    std::uint32_t wanted = 0;
    const std::array radii{radius_, leaving_radius_};
    for (std::size_t i = 0; i < members.size(); ++i) {
        const auto sees_it = static_cast<std::uint32_t>(sees(members[i].slot));
        seen |= sees_it << i;
        wanted |= static_cast<std::uint32_t>(within(members[i], radii[sees_it])) << i;
    }
    for (std::uint32_t crossing = seen ^ wanted; crossing != 0; crossing &= crossing - 1) {
        const int i = std::countr_zero(crossing);
        const std::uint32_t slot = members[static_cast<std::size_t>(i)].slot;
        if (sees(slot)) {
            if (owns(slot)) continue;
            bodies_.erase(slot);
            interest_changes.left.push_back(frame_.entry(slot).plain.id);
        } else if (interest_changes.entered.size() < most) {
            bodies_.insert(slot);
            interest_changes.entered.push_back(slot);
        } else {
            invalid_ = true;
            continue;
        }
        seen ^= 1U << i;
    }
    seen != 0 ? show(group, interest_changes) : void(interest_changes.hid_groups |= groups_.erase(group));
}

std::uint32_t InterestSet::checksum(Encoding encoding) const {
    std::uint32_t sum = 0;
    if (sees_everywhere() && !invalid_) {
        frame_.restrictions().for_each([&](BodyId body) {
            if (!sees(slot_of(body))) sum += frame_.entry(slot_of(body)).checksum(encoding);
        });
        return frame_.checksum(encoding) - sum;
    }
    bodies_.for_each([&](std::uint32_t slot) { sum += frame_.entry(slot).checksum(encoding); });
    return sum;
}

}  // namespace tumble::server
