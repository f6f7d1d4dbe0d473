#include "server/physics/broadphase/quadtree.hpp"

#include <utility>

namespace tumble::physics {
namespace {

constexpr double root_half_size = 1 << 21;  // m: more than the largest world.
constexpr Index cell_capacity = 8;

}  // namespace

Quadtree::Quadtree(int second_axis) : second_axis_(second_axis) { cells_.add({.half_size = root_half_size}); }

void Quadtree::insert(Index item, const Bounds& box) {
    if (items_.size() <= item) items_.resize(item + 1);
    items_[item].box = box;
    place(item, root);
}

void Quadtree::remove(Index item) {
    const Item& gone = items_[item];
    (gone.previous == no_index ? cells_[gone.cell].first_item : items_[gone.previous].next) = gone.next;
    if (gone.next != no_index) items_[gone.next].previous = gone.previous;

    bool shrinking = true;
    for (Index index = gone.cell; index != no_index; index = cells_[index].parent) {
        Cell& cell = cells_[index];
        if (--cell.total == 0 && index != root) {
            std::ranges::replace(cells_[cell.parent].quarters, index, no_index);
            cells_.remove(index);
        } else if (shrinking) {
            const Bounds before = cell.content;
            refit(index);
            shrinking = cell.content != before;
        }
    }
}

void Quadtree::move(Index item, const Bounds& box) {
    remove(item);
    insert(item, box);
}

void Quadtree::place(Index item, Index cell) {
    const Bounds box = items_[item].box;
    for (Index next = cell; next != no_index; next = quarter_for(cell, box)) {
        cell = next;
        cells_[cell].content = merged(cells_[cell].content, box);
        ++cells_[cell].total;
    }
    Cell& home = cells_[cell];
    items_[item] = {box, cell, no_index, home.first_item};
    if (home.first_item != no_index) items_[home.first_item].previous = item;
    home.first_item = item;

    const bool smallest = home.half_size <= root_half_size / (1 << max_depth);
    if (!home.split && home.total > cell_capacity && !smallest) split(cell);
}

void Quadtree::split(Index cell) {
    cells_[cell].split = true;
    cells_[cell].total = 0;
    for (Index item = std::exchange(cells_[cell].first_item, no_index); item != no_index;) {
        const Index next = items_[item].next;
        place(item, cell);
        item = next;
    }
}

/// The child cell that `box` belongs in, created if needed, or `no_index` if the box stays in `cell`.
Index Quadtree::quarter_for(Index cell, const Bounds& box) {
    const Cell& whole = cells_[cell];
    const double half = whole.half_size / 2;
    if (!whole.split || std::max(box.half_size().x, box.half_size()[second_axis_]) > half) return no_index;

    const bool high_u = box.center().x >= whole.u, high_v = box.center()[second_axis_] >= whole.v;
    const int which = (high_u ? 1 : 0) + (high_v ? 2 : 0);
    if (whole.quarters[which] == no_index) {
        const Index made = cells_.add({.u = whole.u + (high_u ? half : -half),
                                       .v = whole.v + (high_v ? half : -half),
                                       .half_size = half,
                                       .parent = cell});
        cells_[cell].quarters[which] = made;
    }
    return cells_[cell].quarters[which];
}

void Quadtree::refit(Index cell) {
    // Refitting a cell with many items that no split can separate would make each removal slow, so its bounds stay
    // loose.
    constexpr int max_items = 64;
    Bounds content;
    int seen = 0;
    for (Index item = cells_[cell].first_item; item != no_index; item = items_[item].next) {
        if (++seen > max_items) return;
        content = merged(content, items_[item].box);
    }
    for (const Index quarter : cells_[cell].quarters) {
        if (quarter != no_index) content = merged(content, cells_[quarter].content);
    }
    cells_[cell].content = content;
}

}  // namespace tumble::physics
