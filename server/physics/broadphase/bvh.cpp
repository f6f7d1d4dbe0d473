#include "server/physics/broadphase/bvh.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace tumble::physics {
namespace {

/// The fewest children that keep a subtree of this many items at its minimum depth. Unused lanes then end up in the few
/// top nodes, and not in the many bottom ones.
std::size_t children_for(std::size_t items) {
    std::size_t each = 4;
    while (4 * each < items) each *= 4;
    return (items + each - 1) / each;
}

/// Splits the entries along their widest axis into `groups` groups of similar size, and calls `visit(group)` for each.
/// Sizes are multiples of four, so that the bottom nodes are full.
template <class Entry, class Visit>
void split_entries(std::span<Entry> entries, std::size_t groups, const Visit& visit) {
    if (groups == 1) return visit(entries);
    Bounds centers;
    for (const Entry& entry : entries) centers = merged(centers, entry.box.center());
    const int axis = largest_axis(centers.half_size());
    const std::size_t fours = (entries.size() + 3) / 4, lower_groups = groups / 2;
    const std::size_t lower = (fours * lower_groups + groups - 1) / groups * 4;
    // The item number breaks ties, so that every standard library makes the same two groups.
    const auto key = [axis](const Entry& entry) {
        return std::pair(entry.box.low[axis] + entry.box.high[axis], entry.item);
    };
    std::ranges::nth_element(entries, entries.begin() + static_cast<std::ptrdiff_t>(lower), {}, key);
    split_entries(entries.first(lower), lower_groups, visit);
    split_entries(entries.subspan(lower), groups - lower_groups, visit);
}

}  // namespace

Bvh::Bvh(std::span<const Bounds> boxes) : places_(boxes.size()), count_(boxes.size()) {
    std::vector<Entry> entries;
    entries.reserve(boxes.size());
    for (Index item = 0; item < boxes.size(); ++item) entries.push_back({boxes[item], item});
    build(nodes_.add({}), entries);
}

void Bvh::insert(Index item, const Bounds& box) {
    if (nodes_.extent() == 0) nodes_.add({});
    if (places_.size() <= item) places_.resize(item + 1);
    ++count_;

    Index node = root;
    for (int depth = 1;; ++depth) {
        const int lane = lane_for(nodes_[node], box);
        const Place place = node * 4 + lane;
        const Index occupant = child_at(place);
        if (occupant == no_index) {
            attach(place, item | item_flag, box);
            break;
        }
        const Bounds occupied = nodes_[node].boxes[lane];
        if (is_item(occupant)) {
            const Index pair = nodes_.add({});
            attach(pair * 4, occupant, occupied);
            attach(pair * 4 + 1, item | item_flag, box);
            attach(place, pair, merged(occupied, box));
            if (depth + 1 >= max_depth) flatten_above(pair);
            break;
        }
        nodes_[node].boxes.set(lane, merged(occupied, box));
        node = occupant;
    }
    count_change();
}

void Bvh::remove(Index item) {
    --count_;
    Index index = places_[item] / 4;
    attach(places_[item], no_index, {});

    const Node& node = nodes_[index];
    if (index != root && std::ranges::count(node.children, no_index) == 3) {
        const Index emptied = std::exchange(index, node.parent / 4);
        attach(node.parent, std::ranges::min(node.children), node.boxes.all());
        nodes_.remove(emptied);
    }
    refit(index, nodes_[index].boxes.all());
}

void Bvh::move(Index item, const Bounds& box) {
    const Place place = places_[item];
    FourBoxes& boxes = nodes_[place / 4].boxes;
    const float area_before = half_area(boxes.all());
    const Bounds siblings = boxes.all_but(static_cast<int>(place % 4));
    const float area = half_area(merged(siblings, box));

    // An item that leaves its siblings behind would stretch every node above it.
    if (area > area_before && area > 1.5F * (half_area(siblings) + half_area(box))) {
        remove(item);
        insert(item, box);
        return;
    }
    boxes.set(static_cast<int>(place % 4), box);
    refit(place / 4, merged(siblings, box));
    count_change();
}

void Bvh::attach(Place place, Index child, const Bounds& box) {
    child_at(place) = child;
    nodes_[place / 4].boxes.set(static_cast<int>(place % 4), box);
    if (child == no_index) return;
    (is_item(child) ? places_[child & ~item_flag] : nodes_[child].parent) = place;
}

void Bvh::refit(Index node, Bounds box) {
    while (node != root) {
        const Place place = nodes_[node].parent;
        node = place / 4;
        FourBoxes& boxes = nodes_[node].boxes;
        const int lane = static_cast<int>(place % 4);
        if (boxes[lane] == box) return;
        // Read before writing, since a four-lane load just after a one-lane store would stall.
        const Bounds whole = merged(boxes.all_but(lane), box);
        boxes.set(lane, box);
        box = whole;
    }
}

/// The lane where `box` adds the least area.
int Bvh::lane_for(const Node& node, const Bounds& box) const {
    int best = 0;
    float least = std::numeric_limits<float>::max();
    for (int lane = 0; lane < 4; ++lane) {
        const Index child = node.children[lane];
        float cost = 0;
        if (child != no_index) {
            const float area = half_area(merged(node.boxes[lane], box));
            // Among children that already enclose the box, the factor 0.999 picks the smallest.
            cost = is_item(child) ? area : area - 0.999F * half_area(node.boxes[lane]);
        } else {
            cost = half_area(box);
        }
        if (cost < least) least = cost, best = lane;
    }
    return best;
}

/// Rebuilds the smallest subtree above `node` that is much deeper than its size calls for, as a scapegoat tree does.
void Bvh::flatten_above(Index node) {
    for (unsigned height = 1; node != root; ++height) {
        if (height > 8 + std::bit_width(count_below(node))) break;
        node = nodes_[node].parent / 4;
    }
    rebuild(node);
}

std::size_t Bvh::count_below(Index node) const {
    std::size_t count = 0;
    for (const Index child : nodes_[node].children) {
        if (child != no_index) count += is_item(child) ? 1 : count_below(child);
    }
    return count;
}

/// Changes degrade the tree. Rebuilding after a number of them proportional to its size keeps the amortised cost
/// constant.
void Bvh::count_change() {
    if (++changes_ < 4 * count_ + 64) return;
    changes_ = 0;
    rebuild(root);
}

void Bvh::rebuild(Index node) {
    thread_local std::vector<Entry> entries;
    entries.clear();
    take_entries(node, entries);
    build(node, entries);
}

void Bvh::take_entries(Index node, std::vector<Entry>& entries) {
    for (int lane = 3; lane >= 0; --lane) {
        const Index child = nodes_[node].children[lane];
        if (child == no_index) continue;
        if (is_item(child)) {
            entries.push_back({nodes_[node].boxes[lane], child & ~item_flag});
        } else {
            take_entries(child, entries);
            nodes_.remove(child);
        }
        attach(node * 4 + lane, no_index, {});
    }
}

void Bvh::build(Index node, std::span<Entry> entries) {
    Place place = node * 4;
    if (entries.size() <= 4) {
        // nth_element leaves a group in an unspecified order. In a mesh or a compound, this order affects results.
        std::ranges::sort(entries, {}, &Entry::item);
        for (const Entry& entry : entries) attach(place++, entry.item | item_flag, entry.box);
        return;
    }
    split_entries(entries, children_for(entries.size()), [&](std::span<Entry> group) {
        if (group.size() == 1) return attach(place++, group[0].item | item_flag, group[0].box);
        const Index child = nodes_.add({});
        build(child, group);
        attach(place++, child, nodes_[child].boxes.all());
    });
}

}  // namespace tumble::physics
