#include "server/physics/dynamics/sweeps.hpp"

#include <algorithm>
#include <functional>

#include "server/physics/character/characters.hpp"
#include "server/physics/character/riding.hpp"
#include "server/physics/character/shoves.hpp"
#include "server/physics/dynamics/contacts.hpp"
#include "server/physics/dynamics/flight.hpp"
#include "server/physics/dynamics/impact.hpp"
#include "server/physics/dynamics/inertia.hpp"
#include "server/physics/dynamics/metering.hpp"
#include "server/physics/dynamics/narrow_phase.hpp"
#include "server/physics/dynamics/pairs.hpp"
#include "server/physics/dynamics/trigger_sweeps.hpp"
#include "server/physics/joints/joints.hpp"
#include "server/physics/support/job_results.hpp"

namespace tumble::physics {
namespace {

/// A body stops for the rest of a step after this many impacts, or this many runs of the CollisionStepper.
constexpr int max_impacts = 32, max_stepper_runs = 8;
/// Once the impacts of a step have led to this many more sweeps of pairs, and this many for each swept body, every body
/// stops at its next impact.
constexpr std::size_t max_sweeps = 40'000, max_sweeps_per_body = 40;
/// However thick two bodies are, sinking this deep is an impact, m.
constexpr float deepest_graze = 0.035F;
/// A pair that has a manifold is swept if it moves by its thickness or by this, m.
constexpr float thickest_pair = 0.15F;

struct PredictedImpact {
    float time = 0;
    Index slot = no_index;
    Index other = no_index;
    Index version = 0, other_version = 0;  ///< The versions of the two paths when this was predicted.
    Index sweeps = 0;                      ///< How many pairs were swept to find it.

    auto operator<=>(const PredictedImpact&) const = default;
};

/// A body's first impact, unless some paths must be split before it can be found.
struct Prediction {
    PredictedImpact first;
    FixedVector<Index, 6> wobbling;
};

/// What a body gets back after the sweeps, because the pushable character that it hit gave way.
struct Refund {
    Index slot;
    Vec3 velocity, spin;
};

/// Memory that is kept from one step to the next.
struct SweepLists {
    std::vector<Index> bodies, unpredicted;
    JobResults<std::vector<Index>> chosen;
    std::vector<Prediction> predictions;
    std::vector<PredictedImpact> queue;  ///< A heap with the earliest on top.
    /// Bodies that left their broad-phase boxes, and so may hit bodies that they have no contact with.
    std::vector<Index> escaped;
    Bvh escaped_tree;
    std::vector<bool> has_escaped;
    std::vector<Refund> refunds;
};

/// How deep a pair must go on to sink for that to count as an impact, m.
struct SinkTolerance {
    float resting, flying;  ///< For pieces that start out touching, and for the others.
    bool solved;            ///< The solver has kept the two apart wherever they touched.
};

class ContinuousSolver {
public:
    ContinuousSolver(WorldState& world, Movement& movement, SweepLists& lists)
        : swept_(world, movement), world_(world), lists_(lists) {}

    void run(Workers& workers) {
        choose_bodies(workers);
        std::vector<PredictedImpact>& queue = lists_.queue;
        queue.clear();
        std::vector<Index>& unpredicted = lists_.unpredicted;
        for (unpredicted = lists_.bodies; !unpredicted.empty();) {
            lists_.predictions.resize(unpredicted.size());
            run_pass(world_, [&] {
                workers.for_ranges(unpredicted.size(), 16, [&](std::size_t begin, std::size_t end) {
                    for (std::size_t i = begin; i < end; ++i) lists_.predictions[i] = predict(unpredicted[i], 0);
                });
            });
            unpredicted.clear();
            for (const auto& [first, wobbling] : lists_.predictions) {
                for (const Index slot : wobbling) swept_.follow_wobble(slot);
                if (!wobbling.empty()) unpredicted.push_back(first.slot);
                if (wobbling.empty() && first.other != no_index) queue.push_back(first);
            }
        }
        std::ranges::make_heap(queue, std::greater{});

        while (!queue.empty()) {
            std::ranges::pop_heap(queue, std::greater{});
            const PredictedImpact next = queue.back();
            queue.pop_back();
            if (is_left_out(world_, next.slot, next.other)) {
                pass_through(next);
            } else {
                run_between_passes(world_, next.slot, next.other, work_of::impact, [&] { handle(next); });
            }
        }
        for (const Index slot : lists_.escaped) lists_.escaped_tree.remove(slot), lists_.has_escaped[slot] = false;
        for (const Refund& refund : lists_.refunds) {
            Body& body = world_.bodies[refund.slot];
            body.velocity += widen(refund.velocity), body.spin += refund.spin;
            limit_motion(world_, body);
        }
        lists_.refunds.clear();
    }

private:
    void choose_bodies(Workers& workers) {
        lists_.bodies.clear(), lists_.escaped.clear();
        lists_.has_escaped.resize(std::max(lists_.has_escaped.size(), world_.bodies.size()));
        const auto choose = [&](std::size_t begin, std::size_t end, std::vector<Index>& chosen) {
            for (const Index slot : std::span(world_.awake).subspan(begin, end - begin)) {
                Path& path = *swept_.path_of(slot);
                path.swept = !world_.bodies[slot].trigger && needs_sweeping(slot, path);
                if (path.swept) chosen.push_back(slot);
            }
        };
        for (const std::vector<Index>& chosen : lists_.chosen.fill(workers, world_.awake.size(), 256, choose))
            lists_.bodies.insert(lists_.bodies.end(), chosen.begin(), chosen.end());
        for (const Index slot : lists_.bodies) {
            if (world_.bodies[slot].is_dynamic()) record_path(slot, 0);
        }
    }

    /// A body that moved as its speculative contacts foresaw needs no sweep, since they stop it at whatever it meets.
    [[nodiscard]] bool needs_sweeping(Index slot, Path& path) const {
        const Body& body = world_.bodies[slot];
        const Shape& shape = world_.shape(slot);
        const float farthest = max_speculative_speed * swept_.tick;
        const bool has_contacts_ahead =
            body.is_dynamic() && length_squared(world_.activity[slot].expected_move) <= farthest * farthest;
        if (!has_contacts_ahead) path.strayed = far_away;
        if (path.must_sweep || (body.bullet && body.is_dynamic()) || shape.surface) return true;
        if (path.stepper_run == 0 && !is_fast(shape, path.strayed)) return false;
        const float turning = path.turned + path.turning_until(world_, slot, path.until);
        return is_fast(shape, length(narrow(body.center - path.origin)) + turning);
    }

    void record_path(Index slot, float time) {
        swept_.note_wobble(slot);
        if (world_.bodies[slot].bullet && !world_.tree(Tree::Trigger).empty()) swept_.follow_wobble(slot);
        const Bounds box = swept(swept_.loose_bounds_at(slot, time), swept_.move_after(slot, time));
        if (lists_.has_escaped[slot]) {
            lists_.escaped_tree.move(slot, box);
        } else if (!encloses(world_.bodies[slot].box, box)) {
            lists_.escaped_tree.insert(slot, box);
            lists_.escaped.push_back(slot);
            lists_.has_escaped[slot] = true;
        }
    }

    [[nodiscard]] Index version_of(Index slot) const {
        const Path* path = swept_.path_of(slot);
        return path != nullptr ? path->version : 0;
    }

    /// A body's first impact from `time` on. Its `other` is `no_index` if there is none.
    [[nodiscard]] Prediction predict(Index slot, float time) const {
        Prediction made{{.time = far_away, .slot = slot, .version = version_of(slot)}};
        PredictedImpact& first = made.first;
        if (is_left_out(world_, slot, no_index)) return made;
        const auto consider = [&](Index other) {
            if (is_out_of_impacts(slot) && is_out_of_impacts(other)) return;
            ++first.sweeps;
            std::optional<float> found;
            run_for_pair(world_, slot, other, work_of::sweep, [&] {
                const auto near = swept_.time_near(slot, other, std::max(time, swept_.known_since(slot, other)));
                // An impact after the earliest so far is of no interest.
                if (!near || near->from > first.time) return;
                for (const Index own : {slot, other}) {
                    if (swept_.wobbles(own) && !made.wobbling.full()) made.wobbling.push_back(own);
                }
                if (made.wobbling.empty())
                    found = impact_time(slot, other, {near->from, std::min(near->until, first.time)});
            });
            if (!found || std::pair(*found, other) >= std::pair(first.time, first.other)) return;
            if (rides_on(world_, other, slot) || rides_on(world_, slot, other)) return;
            first.time = *found, first.other = other, first.other_version = version_of(other);
        };
        const auto consider_found = [&](Index other) {
            if (other != slot && may_collide(world_, slot, other)) consider(other);
        };

        if (!lists_.has_escaped[slot]) {
            run_for_pair(world_, slot, no_index, 0, [&] {
                for_contacts_of(world_, slot, [&](Index contact, Index other) {
                    count_work(work_of::swept_contact);
                    if (!lists_.has_escaped[other] && !can_skip(world_.contacts[contact], slot, other)) consider(other);
                });
            });
            // An escaped body has already tested itself against this one, unless this one's path has changed since.
            if (swept_.path_of(slot)->impacts == 0 && time == 0) return made;
        }
        const BoxCast path(swept_.loose_bounds_at(slot, time), swept_.move_after(slot, time));
        lists_.escaped_tree.cast(path, consider_found);
        if (!lists_.has_escaped[slot]) return made;
        world_.tree(Tree::Static).cast(path, consider_found);
        world_.tree(Tree::Kinematic).cast(path, consider_found);
        world_.tree(Tree::Dynamic).cast(path, [&](Index other) {
            if (!lists_.has_escaped[other]) consider_found(other);
        });
        return made;
    }

    /// Whether the sweep of `slot` can skip a pair, judging by what their contact found before the bodies moved.
    [[nodiscard]] bool can_skip(const Contact& contact, Index slot, Index other) const {
        if (contact.joined) return true;
        const Path *own = swept_.path_of(slot), *second = swept_.path_of(other);
        const auto is_plain = [](const Path* path) {
            return path == nullptr ||
                   (path->impacts == 0 && path->stepper_run == 0 && path->previous == no_index && !path->wobbles);
        };
        // Jointed bodies in one large island, such as a pile of ragdolls, are left to the solver. A sweep would tear
        // one out of the pile.
        if (second != nullptr && own->large_island != no_index && own->large_island == second->large_island)
            return true;
        if (second != nullptr && only_jostle(slot, other)) return true;
        const float strayed = own->strayed + (second != nullptr ? second->strayed : 0);
        const float thinner = std::min(world_.shape(slot).inner_radius, world_.shape(other).inner_radius);
        // Each collision step has found contacts with static bodies and among its own bodies.
        if (own->stepper_run != 0 && own->impacts == 0 && strayed < thinner / 2 && !world_.bodies[slot].bullet &&
            (second != nullptr ? second->stepper_run == own->stepper_run : !world_.activity[other].dynamic))
            return true;
        if (!is_plain(own) || !is_plain(second)) return false;
        if (second != nullptr && second->swept && other < slot) return true;
        if (contact.left_to_sweep || world_.bodies[slot].bullet || world_.bodies[other].bullet) return false;

        // If no constraint acted on either body, the speculative contact has already checked their exact paths.
        const Activity &a = world_.activity[slot], &b = world_.activity[other];
        const auto as_foreseen = [](const Activity& body, const Path* path) {
            return path == nullptr || !body.dynamic || (path->flying && path->flew_before);
        };
        const bool clear = contact.first_manifold == no_index;
        const float farthest = 100 * swept_.tick;
        if (clear && as_foreseen(a, own) && as_foreseen(b, second) &&
            length_squared(a.expected_move - b.expected_move) < farthest * farthest)
            return true;
        if (own->must_sweep || (second != nullptr && second->must_sweep)) return false;
        // To pass through each other, two solids must move by at least their thickness.
        const float thickness = world_.shape(slot).inner_radius + world_.shape(other).inner_radius;
        if (a.in_heap && b.in_heap && strayed < std::min(thickness, thickest_pair)) return true;
        const float allowed = a.dynamic && b.dynamic && !clear ? std::min(thickness, thickest_pair) : 0;
        return swept_.travel_between(slot, other, 0) < (clear ? contact.valid_for : allowed);
    }

    /// Whether two compounds in a heap move too little for one to pass through the other. A thin part still may, but
    /// sweeping each would set off impacts all through the heap.
    [[nodiscard]] bool only_jostle(Index a, Index b) const {
        if (!world_.activity[a].in_heap || !world_.activity[b].in_heap) return false;
        if (world_.bodies[a].bullet || world_.bodies[b].bullet) return false;
        const Shape &first = world_.shape(a), &second = world_.shape(b);
        if (first.is_convex() && second.is_convex()) return false;
        const DVec3 move = (world_.bodies[a].center - swept_.path_of(a)->origin) -
                           (world_.bodies[b].center - swept_.path_of(b)->origin);
        return length(narrow(move)) < 0.5F * std::min(first.outer_radius, second.outer_radius);
    }

    /// How deep a pair may sink without an impact. If the solver has handled the pair, a sweep only has to prevent
    /// tunnelling.
    [[nodiscard]] SinkTolerance tolerance_for(Index slot, Index other) const {
        if (!world_.bodies[slot].is_dynamic()) std::swap(slot, other);
        const Body &a = world_.bodies[slot], &b = world_.bodies[other];
        static const Path still;
        const Path& path = swept_.path_of(slot) != nullptr ? *swept_.path_of(slot) : still;
        const Path& second = b.is_dynamic() && swept_.path_of(other) != nullptr ? *swept_.path_of(other) : still;
        const float thinner = std::min(world_.shape(slot).inner_radius, world_.shape(other).inner_radius);
        const bool had_impact = path.impacts + second.impacts > 0, bullet = a.bullet || (b.bullet && b.is_dynamic());
        const bool bouncy = std::max(a.restitution, b.restitution) > 0;

        if (!b.is_dynamic() && a.first_joint == no_index) {
            const bool unsolved = path.stepper_run == 0 && (a.flying || path.must_sweep);
            const float depth = std::min(0.25F * thinner, deepest_graze);
            return {unsolved && !had_impact ? 0 : depth, unsolved || bullet || had_impact ? 0 : depth,
                    path.stepper_run != 0};
        }
        // Rolling back a pile or an articulation is expensive, and the next step removes a shallow overlap anyway.
        const bool jointed = a.first_joint != no_index || b.first_joint != no_index;
        const float share = had_impact && !jointed ? 0.25F : world_.shape(other).surface ? 0.5F : 1.0F;
        const float depth = std::min(share * thinner, (had_impact ? 1.0F : 2.0F) * deepest_graze);
        const bool apart = b.is_dynamic() && path.stepper_run != second.stepper_run;
        const bool free = !jointed && !a.leans && !b.leans;
        const bool left = path.stepper_run == 0 && path.must_sweep && second.must_sweep;
        const bool exact = bullet || apart || left || (bouncy && free && (had_impact || a.flying || b.flying));
        return {left && !had_impact ? 0 : depth, exact ? 0 : depth, path.stepper_run != 0 && !apart};
    }

    [[nodiscard]] std::optional<float> impact_time(Index slot, Index other, TimeSpan near) const {
        SinkTolerance tolerance = tolerance_for(slot, other);
        for (float time = near.from; time < swept_.tick && time <= near.until;
             time = swept_.segment_end(slot, other, time)) {
            if (swept_.travel_between(slot, other, time) <= std::min(tolerance.flying, tolerance.resting)) continue;
            const ShapePair pair = swept_.pair_at(world_.by_age(slot, other), time);
            const std::optional<float> after = first_impact(pair, tolerance.resting, tolerance.flying);
            if (after && !swept_.is_let_through(world_.by_age(slot, other), time + *after)) return time + *after;
            // Otherwise the pair could sink a little farther in each segment.
            if (!tolerance.solved) tolerance.resting = 0;
        }
        return std::nullopt;
    }

    void schedule(Index slot, float time) {
        Prediction prediction;
        do {
            for (const Index wobbling : prediction.wobbling) swept_.follow_wobble(wobbling);
            run_pass(world_, [&] { prediction = predict(slot, time); });
        } while (!prediction.wobbling.empty());
        sweeps_ += prediction.first.sweeps;
        if (prediction.first.other == no_index) return;
        lists_.queue.push_back(prediction.first);
        std::ranges::push_heap(lists_.queue, std::greater{});
    }

    [[nodiscard]] bool is_out_of_impacts(Index slot) const {
        const Path* path = swept_.path_of(slot);
        return !world_.bodies[slot].is_dynamic() ||
               (path != nullptr && (path->impacts >= max_impacts || path->stepper_runs > max_stepper_runs));
    }

    /// The impact's payer has been cut off since it was predicted, so the body looks for its next one.
    void pass_through(const PredictedImpact& next) {
        if (next.version == version_of(next.slot)) schedule(next.slot, swept_.known_since(next.slot, next.other));
    }

    void handle(const PredictedImpact& next) {
        if (next.version != version_of(next.slot)) return;
        if (next.other_version != version_of(next.other)) {
            schedule(next.slot, swept_.known_since(next.slot, next.other));
            return;
        }
        for (const Index slot : {next.slot, next.other}) sweep_triggers(swept_, slot, next.time);
        const std::size_t known_impacts = swept_.movement.impacts.size();
        const ImpactGroup group = resolve_impact(swept_, world_.by_age(next.slot, next.other), next.time);
        if (!world_.characters.empty())
            shove_characters(std::span(swept_.movement.impacts).subspan(known_impacts), group, next.time);
        const bool over_budget = sweeps_ > max_sweeps + max_sweeps_per_body * lists_.bodies.size();
        for (const Index slot : group) {
            Path& path = *swept_.path_of(slot);
            path.impacts = over_budget ? max_impacts : path.impacts + 1;
            if (is_out_of_impacts(slot)) stop_body(slot, next.time, slot == next.slot ? next.other : next.slot);
            record_path(slot, next.time);
        }
        for (const Index slot : group) {
            if (!is_out_of_impacts(slot)) schedule(slot, next.time);
        }
        if (!world_.bodies[next.slot].is_dynamic()) schedule(next.slot, next.time);
    }

    /// Gives each pushable character its share of the first impact that the group had with it.
    void shove_characters(std::span<const Impact> impacts, const ImpactGroup& group, float time) {
        for (const Impact& impact : impacts) {
            const auto [a, b] = impact.bodies;
            const Index hit = world_.bodies[a].is_dynamic() ? b : a;
            if (!is_pushable(world_, hit) || &*std::ranges::find(impacts, impact.bodies, &Impact::bodies) != &impact)
                continue;
            float mass = 0;
            for (const Index slot : group) mass += world_.bodies[slot].mass;
            const Vec3 impulse = share_impact(world_, hit, impact, mass);
            for (const Index slot : group) lists_.refunds.push_back({slot, impulse / mass});
            if (group.size() != 1) continue;
            // What the body lies on may have kept it from turning, so it gets back no more than the speed that it lost.
            const Vec3 arm = narrow(impact.point - swept_.center_at(group[0], time));
            const Vec3 spin = spin_from(world_.bodies[group[0]], world_.shape(group[0]), cross(arm, impulse));
            const float by_spin = std::abs(dot(cross(spin, arm), impact.normal));
            const float room = std::max(impact.speed - length(impulse) / mass, 0.0F);
            lists_.refunds.back().spin = by_spin > room ? spin * (room / by_spin) : spin;
        }
    }

    /// Stops a body at its pose at `time`. If `met` is kinematic, the body moves with it for the rest of the step.
    void stop_body(Index slot, float time, Index met) {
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
    std::size_t sweeps_ = 0;  ///< Of pairs, since the first impact.
};

}  // namespace

void sweep(WorldState& world, Workers& workers, Movement& movement) {
    thread_local SweepLists lists;
    ContinuousSolver(world, movement, lists).run(workers);
}

}  // namespace tumble::physics
