#include "server/physics/dynamics/sweeps.hpp"

#include <algorithm>
#include <functional>

#include "server/physics/character/riding.hpp"
#include "server/physics/dynamics/contacts.hpp"
#include "server/physics/dynamics/impact.hpp"
#include "server/physics/dynamics/narrow_phase.hpp"
#include "server/physics/dynamics/trigger_sweeps.hpp"
#include "server/physics/joints/joints.hpp"

namespace tumble::physics {
namespace {

/// A body waits out the rest of a step after this many impacts, or this many that the solver had to finish.
constexpr int max_impacts = 32, max_slicings = 8;
/// However thick two bodies are, sinking this deep is an impact, m.
constexpr float deepest_graze = 0.035F;
/// A pair that has a manifold is swept if it moves by its thickness or by this, m.
constexpr float thickest_pair = 0.15F;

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
    std::vector<Index> strays;  ///< Bodies that have left their boxes, and so may meet what they have no contact with.
    Bvh stray_tree;
    std::vector<bool> is_stray;
};

/// How deep a pair must go on to sink for that to count as an impact, m.
struct Leniency {
    float resting, flying;  ///< For pieces that start in touch, and for others.
    bool solved;            ///< The solver has kept the two apart wherever they touched.
};

class Sweeper {
public:
    Sweeper(WorldState& world, Movement& movement, SweepLists& lists)
        : swept_(world, movement), world_(world), lists_(lists) {}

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
        for (const Index slot : lists_.strays) lists_.stray_tree.remove(slot), lists_.is_stray[slot] = false;
    }

private:
    void choose_bodies() {
        lists_.bodies.clear(), lists_.strays.clear();
        lists_.is_stray.resize(std::max(lists_.is_stray.size(), world_.bodies.size()));
        for (const Index slot : world_.awake) {
            const Body& body = world_.bodies[slot];
            if (body.trigger) continue;
            Path& path = *swept_.path_of(slot);
            const Shape& shape = world_.shape(slot);
            const float turning = path.turning_until(world_, slot, path.until);
            const float travel = length(narrow(body.center - path.origin)) + path.turned + turning;
            const bool is_bullet = body.bullet && body.is_dynamic();
            if (!path.must_sweep && !is_bullet && !is_fast(shape, travel) && !shape.surface) continue;
            lists_.bodies.push_back(slot);
            path.swept = true;
            if (body.is_dynamic()) note_path(slot, 0);
        }
    }

    void note_path(Index slot, float time) {
        swept_.follow_wobble(slot);
        const Bounds box = swept(swept_.loose_bounds_at(slot, time), swept_.move_after(slot, time));
        if (lists_.is_stray[slot]) {
            lists_.stray_tree.move(slot, box);
        } else if (!encloses(world_.bodies[slot].box, box)) {
            lists_.stray_tree.insert(slot, box);
            lists_.strays.push_back(slot);
            lists_.is_stray[slot] = true;
        }
    }

    [[nodiscard]] Index version_of(Index slot) const {
        const Path* path = swept_.path_of(slot);
        return path != nullptr ? path->version : 0;
    }

    /// A body's first impact from `time` on. Its `other` is none if there is none.
    [[nodiscard]] Prediction predict(Index slot, float time) const {
        Prediction first{.time = far_away, .slot = slot, .version = version_of(slot)};
        const auto consider = [&](Index other) {
            if (is_spent(slot) && is_spent(other)) return;
            const std::optional<float> found = impact_time(slot, other, time);
            if (!found || std::pair(*found, other) >= std::pair(first.time, first.other)) return;
            if (rides_on(world_, other, slot) || rides_on(world_, slot, other)) return;
            first.time = *found, first.other = other, first.other_version = version_of(other);
        };
        const auto consider_found = [&](Index other) {
            if (other != slot && may_collide(world_, slot, other)) consider(other);
        };

        if (!lists_.is_stray[slot]) {
            for_contacts_of(world_, slot, [&](Index contact, Index other) {
                if (!lists_.is_stray[other] && !is_settled(world_.contacts[contact], slot, other)) consider(other);
            });
            // A stray finds the others for itself, until one of them changes its path.
            if (swept_.path_of(slot)->impacts == 0 && time == 0) return first;
        }
        const BoxCast path(swept_.loose_bounds_at(slot, time), swept_.move_after(slot, time));
        lists_.stray_tree.cast(path, consider_found);
        if (!lists_.is_stray[slot]) return first;
        world_.tree(Tree::Static).cast(path, consider_found);
        world_.tree(Tree::Kinematic).cast(path, consider_found);
        world_.tree(Tree::Dynamic).cast(path, [&](Index other) {
            if (!lists_.is_stray[other]) consider_found(other);
        });
        return first;
    }

    /// Whether a pair needs no sweep from this side, by what its contact found before the bodies moved.
    [[nodiscard]] bool is_settled(const Contact& contact, Index slot, Index other) const {
        if (contact.joined) return true;
        const Path *own = swept_.path_of(slot), *second = swept_.path_of(other);
        const auto is_plain = [](const Path* path) {
            return path == nullptr || (path->impacts == 0 && path->slicing == 0 && path->previous == no_index);
        };
        // The limbs in a heap of ragdolls are left to the solver, since a sweep would tear one out of it.
        if (second != nullptr && own->heap != no_index && own->heap == second->heap) return true;
        if (!is_plain(own) || !is_plain(second)) return false;
        if (second != nullptr && second->swept && other < slot) return true;
        if (contact.left_to_sweep || world_.bodies[slot].bullet || world_.bodies[other].bullet) return false;

        // The contact has looked ahead along the very paths of bodies that no constraint acted on.
        const Activity &a = world_.activity[slot], &b = world_.activity[other];
        const auto as_foreseen = [](const Activity& body, const Path* path) {
            return path == nullptr || !body.dynamic || (path->flying && path->flew_before);
        };
        const bool clear = contact.first_manifold == no_index;
        const float farthest = 100 * swept_.tick;
        if (clear && as_foreseen(a, own) && as_foreseen(b, second) &&
            length_squared(a.ahead - b.ahead) < farthest * farthest)
            return true;
        if (own->must_sweep || (second != nullptr && second->must_sweep)) return false;
        // To pass through each other, two solids must move by at least their thickness.
        const float thickness = world_.shape(slot).inner_radius + world_.shape(other).inner_radius;
        const float allowed = a.dynamic && b.dynamic && !clear ? std::min(thickness, thickest_pair) : 0;
        return swept_.travel_between(slot, other, 0) < (clear ? contact.valid_for : allowed);
    }

    /// Where the solver has dealt with a pair, a sweep only has to stop the one from going through the other.
    [[nodiscard]] Leniency leniency_for(Index slot, Index other) const {
        if (!world_.bodies[slot].is_dynamic()) std::swap(slot, other);
        const Body &a = world_.bodies[slot], &b = world_.bodies[other];
        static const Path still;
        const Path& path = swept_.path_of(slot) != nullptr ? *swept_.path_of(slot) : still;
        const Path& second = b.is_dynamic() && swept_.path_of(other) != nullptr ? *swept_.path_of(other) : still;
        const float thinner = std::min(world_.shape(slot).inner_radius, world_.shape(other).inner_radius);
        const bool struck = path.impacts + second.impacts > 0, bullet = a.bullet || (b.bullet && b.is_dynamic());
        const bool bouncy = std::max(a.restitution, b.restitution) > 0;

        if (!b.is_dynamic() && a.first_joint == no_index) {
            const bool unsolved = path.slicing == 0 && (a.flying || path.must_sweep);
            const float depth = std::min(0.25F * thinner, deepest_graze);
            return {unsolved && !struck ? 0 : depth, unsolved || bullet || struck ? 0 : depth, path.slicing != 0};
        }
        // Rolling back a heap or an articulation is dear, and the next step takes out a shallow overlap anyway.
        const bool jointed = a.first_joint != no_index || b.first_joint != no_index;
        const float share = struck && !jointed ? 0.25F : world_.shape(other).surface ? 0.5F : 1.0F;
        const float depth = std::min(share * thinner, (struck ? 1.0F : 2.0F) * deepest_graze);
        const bool apart = b.is_dynamic() && path.slicing != second.slicing;
        const bool free = !jointed && !a.leans && !b.leans;
        const bool left = path.slicing == 0 && path.must_sweep && second.must_sweep;
        const bool exact = bullet || apart || left || (bouncy && free && (struck || a.flying || b.flying));
        return {left && !struck ? 0 : depth, exact ? 0 : depth, path.slicing != 0 && !apart};
    }

    [[nodiscard]] std::optional<float> impact_time(Index slot, Index other, float time) const {
        Leniency leniency = leniency_for(slot, other);
        const std::optional<float> near =
            swept_.first_near(slot, other, std::max(time, swept_.known_since(slot, other)));
        if (!near) return std::nullopt;
        time = *near;
        for (; time < swept_.tick; time = swept_.stretch_end(slot, other, time)) {
            if (swept_.travel_between(slot, other, time) <= std::min(leniency.flying, leniency.resting)) continue;
            const ShapePair pair = swept_.pair_at(world_.by_age(slot, other), time);
            if (const auto after = first_impact(pair, leniency.resting, leniency.flying)) return time + *after;
            // Or they could sink a little further in each stretch.
            if (!leniency.solved) leniency.resting = 0;
        }
        return std::nullopt;
    }

    void schedule(Index slot, float time) {
        const Prediction prediction = predict(slot, time);
        if (prediction.other == no_index) return;
        lists_.queue.push_back(prediction);
        std::ranges::push_heap(lists_.queue, std::greater{});
    }

    [[nodiscard]] bool is_spent(Index slot) const {
        const Path* path = swept_.path_of(slot);
        return !world_.bodies[slot].is_dynamic() ||
               (path != nullptr && (path->impacts >= max_impacts || path->slicings > max_slicings));
    }

    void handle(const Prediction& next) {
        if (next.version != version_of(next.slot)) return;
        if (next.other_version != version_of(next.other)) {
            schedule(next.slot, swept_.known_since(next.slot, next.other));
            return;
        }
        for (const Index slot : {next.slot, next.other}) sweep_triggers(swept_, slot, next.time);
        const ImpactGroup group = resolve_impact(swept_, world_.by_age(next.slot, next.other), next.time);
        for (const Index slot : group) {
            ++swept_.path_of(slot)->impacts;
            if (is_spent(slot)) hold(slot, next.time, slot == next.slot ? next.other : next.slot);
            note_path(slot, next.time);
        }
        for (const Index slot : group) {
            if (!is_spent(slot)) schedule(slot, next.time);
        }
        if (!world_.bodies[next.slot].is_dynamic()) schedule(next.slot, next.time);
    }

    /// Leaves a body where it was at `time`, or has it ride along if it has met a kinematic body.
    void hold(Index slot, float time, Index met) {
        swept_.roll_back(slot, time);
        Path& path = *swept_.path_of(slot);
        path.course = {};
        if (world_.bodies[met].motion != Motion::Kinematic || time >= swept_.tick) return;
        Body& body = world_.bodies[slot];
        const Body& carrier = world_.bodies[met];
        const Quat turn = carrier.rotation * inverse(swept_.rotation_at(met, time));
        body.center = carrier.center + rotate(turn, body.center - swept_.center_at(met, time));
        const bool turns = !world_.shape(slot).never_turns;
        if (turns) body.rotation = normalized(turn * body.rotation), body.spin = rotate(turn, body.spin);
        path.end_straight(body, turns ? turn_of(turn) : Vec3{}, swept_.tick - time);
    }

    SweptWorld swept_;
    WorldState& world_;
    SweepLists& lists_;
};

}  // namespace

void sweep(WorldState& world, Workers& workers, Movement& movement) {
    thread_local SweepLists lists;
    Sweeper(world, movement, lists).run(workers);
}

}  // namespace tumble::physics
