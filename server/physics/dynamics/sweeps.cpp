#include "tumble/physics/dynamics/sweeps.hpp"

#include <algorithm>
#include <functional>

#include "tumble/physics/character/riding.hpp"
#include "tumble/physics/dynamics/narrow_phase.hpp"
#include "tumble/physics/joints/joints.hpp"

namespace tumble::physics {
namespace {

/// A body that has hit this many things in one step waits out the rest of it where it is.
constexpr int max_impacts = 16;

struct Prediction {
    float time = 0;
    Index slot = no_index;
    Index other = no_index;
    Index version = 0, other_version = 0;  ///< Of the paths that it holds for.

    auto operator<=>(const Prediction&) const = default;
};

/// Memory that is kept from one step to the next.
struct SweepLists {
    std::vector<Index> bodies;
    std::vector<Prediction> queue;  ///< A heap with the earliest on top.
    std::vector<Index> strays;      ///< Bodies that bullets might miss in the trees, as they have left their boxes.
    Bvh stray_tree;
    std::vector<bool> is_stray;
};

class Sweeper {
public:
    Sweeper(WorldState& world, std::vector<Path>& paths, SweepResults& results, SweepLists& lists)
        : swept_(world, paths), world_(world), results_(results), lists_(lists) {}

    void run(Workers& workers) {
        choose_bodies();
        std::vector<Prediction>& queue = lists_.queue;
        queue.resize(lists_.bodies.size());
        workers.for_ranges(queue.size(), 64, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) queue[i] = predict(lists_.bodies[i], 0);
        });
        std::erase_if(queue, [](const Prediction& prediction) { return prediction.other == no_index; });
        std::ranges::make_heap(queue, std::greater{});

        while (!queue.empty()) {
            std::ranges::pop_heap(queue, std::greater{});
            const Prediction next = queue.back();
            queue.pop_back();
            handle(next);
        }
        for (const Index slot : lists_.bodies) cross_triggers(slot, swept_.tick);
        for (const Index slot : lists_.strays) lists_.stray_tree.remove(slot), lists_.is_stray[slot] = false;
    }

private:
    void choose_bodies() {
        lists_.bodies.clear();
        lists_.strays.clear();
        for (const Index slot : world_.awake) {
            const Body& body = world_.bodies[slot];
            if (!body.is_dynamic() || body.trigger) continue;
            const Path& path = *swept_.path_of(slot);
            const Shape& shape = world_.shape(slot);
            const float outline_speed = shape.rolls ? shape.outline_speed(unrotate(path.rotation, path.course.spin))
                                                    : length(path.course.spin) * shape.turn_radius;
            const float travel = length(narrow(body.center - path.center)) + outline_speed * swept_.tick;
            if (path.must_sweep || body.bullet || is_fast(shape, travel)) lists_.bodies.push_back(slot);
            has_bullets_ |= body.bullet;
        }
        if (!has_bullets_) return;
        lists_.is_stray.resize(std::max(lists_.is_stray.size(), world_.bodies.size()));
        for (const Index slot : lists_.bodies) note_stray(slot, 0);
    }

    void note_stray(Index slot, float time) {
        if (!has_bullets_) return;
        const Bounds box = swept(swept_.loose_bounds_at(slot, time), swept_.move_after(slot, time));
        if (lists_.is_stray[slot]) {
            lists_.stray_tree.move(slot, box);
            return;
        }
        lists_.stray_tree.insert(slot, box);
        lists_.strays.push_back(slot);
        lists_.is_stray[slot] = true;
    }

    [[nodiscard]] Index version_of(Index slot) const {
        const Path* path = swept_.path_of(slot);
        return path != nullptr ? path->version : 0;
    }

    /// A body's first impact from `time` on. Its `other` is none if there is none.
    [[nodiscard]] Prediction predict(Index slot, float time) const {
        const Body& body = world_.bodies[slot];
        Prediction first{.time = far_away, .slot = slot, .version = version_of(slot)};
        const auto consider = [&](Index other) {
            if (other == slot || !may_collide(world_, slot, other) || rides_on(world_, other, slot)) return;
            const std::optional<float> after = time_to_impact(slot, other, time);
            if (!after || std::pair(time + *after, other) >= std::pair(first.time, first.other)) return;
            first.time = time + *after, first.other = other, first.other_version = version_of(other);
        };

        const bool alone = world_.tree(Tree::Static).empty() && world_.tree(Tree::Kinematic).empty();
        if (alone && !has_bullets_) return first;
        const BoxCast path(swept_.loose_bounds_at(slot, time), swept_.move_after(slot, time));
        world_.tree(Tree::Static).cast(path, consider);
        world_.tree(Tree::Kinematic).cast(path, consider);
        if (!has_bullets_) return first;
        lists_.stray_tree.cast(path, [&](Index other) {
            if (body.bullet || world_.bodies[other].bullet) consider(other);
        });
        if (!body.bullet) return first;
        world_.tree(Tree::Dynamic).cast(path, [&](Index other) {
            if (!lists_.is_stray[other]) consider(other);
        });
        return first;
    }

    /// Where the solver has dealt with a touch, a sweep only has to stop the body from going through.
    [[nodiscard]] std::optional<float> time_to_impact(Index slot, Index other, float time) const {
        const Body& body = world_.bodies[slot];
        const Path& path = *swept_.path_of(slot);
        const float lenient = 0.25F * std::min(world_.shape(slot).inner_radius, world_.shape(other).inner_radius);
        const bool unsolved = body.flying || path.must_sweep;
        const bool exact = unsolved || body.bullet || path.impacts > 0;
        return first_impact(swept_.pair_at(world_.by_age(slot, other), time),
                            unsolved && path.impacts == 0 ? 0 : lenient, exact ? 0 : lenient);
    }

    void schedule(Index slot, float time) {
        const Prediction prediction = predict(slot, time);
        if (prediction.other == no_index) return;
        lists_.queue.push_back(prediction);
        std::ranges::push_heap(lists_.queue, std::greater{});
    }

    void handle(const Prediction& next) {
        if (next.version != version_of(next.slot)) return;
        if (next.other_version != version_of(next.other)) {
            schedule(next.slot, std::max(swept_.path_of(next.slot)->since, swept_.path_of(next.other)->since));
            return;
        }
        FixedVector<Index, 2> movers;
        for (const Index slot : {next.slot, next.other}) {
            if (world_.bodies[slot].is_dynamic()) movers.push_back(slot);
        }
        for (const Index slot : movers) cross_triggers(slot, next.time);
        resolve_impact(swept_, next.slot, next.other, next.time, results_.strikes);
        for (const Index slot : movers) {
            if (++swept_.path_of(slot)->impacts >= max_impacts) hold(slot);
            note_stray(slot, next.time);
        }
        for (const Index slot : movers) {
            if (swept_.path_of(slot)->impacts < max_impacts) schedule(slot, next.time);
        }
    }

    void hold(Index slot) {
        Path& path = *swept_.path_of(slot);
        Body& body = world_.bodies[slot];
        body.center = path.center, body.rotation = path.rotation;
        body.velocity = path.velocity, body.spin = path.spin;
        path.course = {};
    }

    /// Notes the triggers that a bullet meets in its present stretch, up to `until`.
    void cross_triggers(Index slot, float until) {
        const Path* path = swept_.path_of(slot);
        if (!world_.bodies[slot].bullet || path == nullptr) return;
        const BoxCast cast(swept_.loose_bounds_at(slot, path->since), swept_.move_after(slot, path->since));
        world_.tree(Tree::Trigger).cast(cast, [&](Index trigger) {
            if (!layers_meet(world_.bodies[trigger], world_.bodies[slot])) return;
            ShapePair pair = swept_.pair_at({trigger, slot}, path->since);
            pair.duration = until - path->since;
            if (shapes_overlap(pair.a, pair.b) || first_impact(pair, 0, 0))
                results_.crossed_triggers.push_back({trigger, slot});
        });
    }

    SweptWorld swept_;
    WorldState& world_;
    SweepResults& results_;
    SweepLists& lists_;
    bool has_bullets_ = false;
};

}  // namespace

void sweep(WorldState& world, Workers& workers, std::vector<Path>& paths, SweepResults& results) {
    thread_local SweepLists lists;
    results.strikes.clear();
    results.crossed_triggers.clear();
    Sweeper(world, paths, results, lists).run(workers);
}

}  // namespace tumble::physics
