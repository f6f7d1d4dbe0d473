#include <map>

#include "server/physics/broadphase/spatial_index.hpp"
#include "tests/geometry/samples.hpp"

namespace tumble::physics {
namespace {

/// A tree, and the same boxes in a list.
class Trees : public testing::TestWithParam<int> {
protected:
    void put(Index item, const Bounds& box) {
        boxes_.contains(item) ? tree_.move(item, box) : tree_.insert(item, box);
        boxes_[item] = box;
    }

    void drop(Index item) {
        if (boxes_.erase(item) > 0) tree_.remove(item);
    }

    void compare(const Bounds& box, Vec3 move) {
        const BoxCast path(box, move);
        std::vector<Index> within, along, all_within, all_along;
        tree_.query(box, [&](Index item) { within.push_back(item); });
        tree_.cast(path, [&](Index item) { along.push_back(item); });
        for (const auto& [item, own] : boxes_) {
            if (overlaps(own, box)) all_within.push_back(item);
            if (path.crosses(own)) all_along.push_back(item);
        }
        std::ranges::sort(within);
        std::ranges::sort(along);
        ASSERT_EQ(within, all_within);
        ASSERT_EQ(along, all_along);
        ASSERT_EQ(tree_.empty(), boxes_.empty());
    }

    Rng rng{3};

private:
    SpatialIndex tree_ = GetParam() == 0 ? SpatialIndex() : SpatialIndex(Quadtree(GetParam()));
    std::map<Index, Bounds> boxes_;
};

TEST_P(Trees, MatchBruteForceThroughRandomEdits) {
    for (const float span : {1.0F, 100.0F, 1e6F}) {
        const auto random_box = [&] {
            return bounds_around(rng.within(span), abs(rng.within(span * (rng.below(20) == 0 ? 1 : 0.03F))));
        };
        for (int round = 0; round < 8000; ++round) {
            const Index item = rng.below(600);
            rng.below(4) == 0 ? drop(item) : put(item, random_box());
            if (round % 20 == 0) compare(random_box(), rng.within(span));
        }
    }
    for (Index item = 0; item < 600; ++item) drop(item);
    compare(bounds_around({}, splat(1e7F)), {});
}

TEST_P(Trees, MatchBruteForceAsItemsCreep) {
    std::vector<Vec3> places(300);
    for (int round = 0; round < 100; ++round) {
        for (Index item = 0; item < places.size(); ++item)
            put(item, bounds_around(places[item] += rng.within(0.5F), splat(0.3F)));
        compare(bounds_around(rng.within(2), splat(1)), {0, rng.between(-5, 5), 0});
    }
}

TEST_P(Trees, TakeSortedAndNestedItems) {
    for (Index item = 0; item < 20'000; ++item) put(item, bounds_around({static_cast<float>(item), 0, 0}, splat(0.5F)));
    for (Index item = 0; item < 2000; ++item)
        put(20'000 + item, bounds_around({}, splat(std::pow(1.01F, static_cast<float>(item)) / 1e3F)));
    compare(bounds_around({}, splat(1e6F)), {});
    for (Index item = 0; item < 20'000; item += 2) drop(item);
    compare(bounds_around({777, 0, 0}, {}), {5000, 0, 0});
}

TEST_P(Trees, TakeManyItemsAtOnePointBesideAnEndlessOne) {
    put(0, bounds_around({}, splat(far_away)));
    for (Index item = 1; item < 10'000; ++item) put(item, bounds_around({3, 4, 5}, splat(item % 2 == 0 ? 0 : 0.5F)));
    compare(bounds_around({3, 4, 5}, {}), {});
    for (Index item = 1; item < 9990; ++item) drop(item);
    compare(bounds_around({3, 9, 5}, {}), {0, -10, 0});
    compare(bounds_around({9, 9, 9}, {}), {1, 1, 1});
}

/// The items of a tree over unit cubes at these places along X, in the order in which a query visits them. In a mesh or
/// a compound, that order breaks ties between contacts, so it must be the same with every standard library.
std::vector<Index> visiting_order(const std::vector<Index>& places) {
    std::vector<Bounds> boxes;
    boxes.reserve(places.size());
    for (const Index x : places) boxes.push_back(bounds_around({static_cast<float>(x), 0, 0}, splat(0.5F)));
    std::vector<Index> order;
    Bvh(boxes).query(bounds_around({}, splat(1000)), [&](Index item) { order.push_back(item); });
    return order;
}

TEST(BvhOrder, ItemsWithEqualCentresAreSplitByNumber) {
    const std::vector<Index> order = visiting_order(std::vector<Index>(64, 0));
    ASSERT_EQ(order.size(), 64);
    EXPECT_TRUE(std::ranges::is_sorted(order));
}

TEST(BvhOrder, TheFourItemsOfANodeAreOrderedByNumber) {
    std::vector<Index> places(64);
    for (Index item = 0; item < places.size(); ++item) places[item] = item * 37 % 64;
    const std::vector<Index> order = visiting_order(places);
    ASSERT_EQ(order.size(), 64);
    EXPECT_TRUE(std::ranges::is_sorted(order, {}, [&](Index item) { return std::pair(places[item] / 4, item); }));
}

INSTANTIATE_TEST_SUITE_P(Bvh, Trees, testing::Values(0));
INSTANTIATE_TEST_SUITE_P(QuadtreeBySecondAxis, Trees, testing::Values(1, 2));

}  // namespace
}  // namespace tumble::physics
