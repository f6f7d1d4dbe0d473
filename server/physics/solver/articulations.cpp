#include "server/physics/solver/articulations.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <tuple>
#include <utility>

namespace tumble::physics {
namespace {

/// Longer strands would come in too many shapes to fill batches.
constexpr Index longest_strand = 256;
/// In a heap the paths of many impacts join up. Each contact that opens or closes then has the whole set factored
/// again, so a set with more manifolds than this leaves them to iteration.
constexpr std::ptrdiff_t max_exact_contacts = 48;

/// How many degrees of freedom a joint removes.
std::uint8_t locks_of(const JointConstraint& joint) {
    switch (joint.form) {
        case JointForm::Fixed: return 6;
        case JointForm::Hinge:
        case JointForm::Slider: return 5;
        case JointForm::Distance: return 0;
        case JointForm::Generic: return static_cast<std::uint8_t>(std::popcount(joint.locked_axes));
        default: return 3;
    }
}

}  // namespace

JointSummary summarize(const JointConstraint& joint) {
    LinkShape shape{.form = joint.form,
                    .locks = locks_of(joint),
                    .freedom_count = static_cast<std::uint8_t>(joint.freedom_count()),
                    .locked_axes = joint.locked_axes,
                    .middle_axis = joint.middle_axis};
    if (joint.break_impulse < JointConstraint::unbreakable) shape.breakable |= LinkShape::by_force;
    if (joint.break_angular_impulse < JointConstraint::unbreakable) shape.breakable |= LinkShape::by_torque;
    for (std::size_t i = 0; i < shape.freedom_count; ++i) {
        const JointConstraint::Freedom& freedom = joint.freedom(i);
        if (freedom.has_limit()) shape.free_rows |= LinkShape::limit_bit(i);
        if (!freedom.has_drive()) continue;
        shape.free_rows |= LinkShape::drive_bit(i);
        if (freedom.is_soft() && joint.form != JointForm::Distance) shape.servos |= 1U << i;
    }
    return {shape, std::max(length_squared(joint.arm_a), length_squared(joint.arm_b))};
}

void Articulations::add(Link<JointConstraint> joint, const JointSummary& summary) {
    if (summary.shape.locks == 0 && summary.shape.free_rows == 0) return;
    links_.push_back({joint.a, joint.b, joint.constraint});
    summaries_.push_back(summary);
}

void Articulations::add(Link<Manifold> contact, ContactPlace place) {
    links_.push_back({contact.a, contact.b, nullptr, contact.constraint, place});
    summaries_.push_back({{.points = static_cast<std::uint8_t>(contact.constraint->size())}});
}

ArticulationBatches Articulations::make_batches(std::span<const Mobility> bodies, const Kernels& kernels) {
    mobility_ = bodies;
    sorted_.clear(), bodies_.clear(), articulations_.clear(), lanes_.clear(), batches_.clear(), layer_starts_.clear();
    has_contacts_ = false;
    if (links_.empty()) return {};
    joint_plans_.clear_if_full(), contact_plans_.clear_if_full();
    numbers_.resize(std::max(numbers_.size(), bodies.size()), no_index);

    sets_.clear();
    sets_.grow_to(bodies.size());
    for (const ArticulationLink& link : links_) {
        if (is_movable(link.a) && is_movable(link.b)) sets_.join(link.a, link.b);
    }
    pending_.resize(links_.size());
    std::iota(pending_.begin(), pending_.end(), 0);
    dense_.clear();
    for_each_set(pending_, [&](std::span<const Index> links) {
        const auto is_joint = [&](Index link) { return links_[link].joint != nullptr; };
        const std::ptrdiff_t contacts = std::ssize(links) - std::ranges::count_if(links, is_joint);
        if (contacts <= max_exact_contacts && add_articulation(links, 0, false)) return;
        std::ranges::copy_if(links, std::back_inserter(dense_), is_joint);
    });
    cut_into_strands(dense_);

    const auto kind = [](const Articulation& one) {
        return std::tuple(one.layer, one.is_strand, one.needs_doubles, one.cached->plan->has_contacts,
                          one.cached->number);
    };
    std::ranges::sort(articulations_, {},
                      [&](const Articulation& one) { return std::pair(kind(one), one.first_link); });
    std::size_t bytes = 0;
    for (const Articulation& next : articulations_) {
        const Articulation* last = lanes_.empty() ? nullptr : &articulations_[lanes_.size() - 1];
        if (last == nullptr || last->layer != next.layer) layer_starts_.push_back(batches_.size());
        if (last == nullptr || kind(*last) != kind(next) || batches_.back().lane_count == kernels.lanes) {
            batches_.push_back(
                {&*next.cached->plan, static_cast<Index>(lanes_.size()), 0, bytes, next.is_strand, next.needs_doubles});
            bytes += kernels.articulation_bytes(*next.cached->plan);
        }
        ++batches_.back().lane_count;
        lanes_.push_back({&sorted_[next.first_link], &bodies_[next.first_body]});
    }
    layer_starts_.push_back(batches_.size());
    return {lanes_.data(), batches_.data(), memory_.at_least(bytes)};
}

template <class Visit>
void Articulations::for_each_set(std::span<const Index> links, const Visit& visit) {
    const auto root_of = [&](Index link) {
        return sets_.root(is_movable(links_[link].a) ? links_[link].a : links_[link].b);
    };
    starts_.clear();
    for (const Index link : links) {
        Index& number = numbers_[root_of(link)];
        if (number == no_index) number = static_cast<Index>(starts_.size()), starts_.push_back(0);
        ++starts_[number];
    }
    std::exclusive_scan(starts_.begin(), starts_.end(), starts_.begin(), Index{0});
    grouped_.resize(links.size());
    for (const Index link : links) grouped_[starts_[numbers_[root_of(link)]]++] = link;
    for (const Index link : links) numbers_[root_of(link)] = no_index;

    // The scatter above has advanced each start to the end of its set.
    Index begin = 0;
    for (const Index end : starts_) {
        visit(std::span(grouped_).subspan(begin, end - begin));
        begin = end;
    }
}

bool Articulations::add_articulation(std::span<const Index> links, Index layer, bool is_strand) {
    const auto first_body = static_cast<Index>(bodies_.size());
    shapes_.clear();
    for (const Index index : links) {
        const ArticulationLink& link = links_[index];
        LinkShape& shape = shapes_.emplace_back(summaries_[index].shape);
        for (std::size_t side = 0; side < 2; ++side) {
            const Index body = side == 0 ? link.a : link.b;
            shape.movable[side] = is_movable(body);
            if (numbers_[body] == no_index || !shape.movable[side]) {
                numbers_[body] = static_cast<Index>(bodies_.size()) - first_body;
                bodies_.push_back(body);
            }
            shape.bodies[side] = numbers_[body];
        }
    }
    for (const Index body : std::span(bodies_).subspan(first_body)) numbers_[body] = no_index;

    const bool has_contacts = std::ranges::any_of(shapes_, [](const LinkShape& shape) { return shape.points > 0; });
    const PlanCache::Entry& cached = (has_contacts ? contact_plans_ : joint_plans_).plan_for(shapes_);
    if (!cached.plan) return false;
    articulations_.push_back(
        {layer, is_strand,
         !is_strand && (cached.plan->needs_doubles || needs_doubles(links, std::span(bodies_).subspan(first_body))),
         &cached, static_cast<Index>(sorted_.size()), first_body});
    for (const Index link : links) sorted_.push_back(links_[link]);
    has_contacts_ |= has_contacts;
    return true;
}

bool Articulations::needs_doubles(std::span<const Index> links, std::span<const Index> bodies) const {
    // Stiff servos make a chain rigid, and then its pivots are those of one long lever.
    if (links.size() > 1 && std::ranges::any_of(shapes_, [](const LinkShape& shape) { return shape.servos != 0; }))
        return true;
    // A float has seven digits, and at these ratios a pivot keeps only two or three of them.
    constexpr float max_mass_ratio = 300, max_inertia_ratio = 1e5F;
    float mass = 0, spread = 0, inverse_mass = 0, inverse_moment = 0;
    std::size_t movable = 0;
    for (const Index body : bodies) {
        if (!is_movable(body)) continue;
        const Mobility& own = mobility_[body];
        if (own.position_locks != 0) return true;  // A lock closes a loop through the world.
        ++movable;
        mass += 1 / own.inverse_mass, inverse_mass = std::max(inverse_mass, own.inverse_mass);
        const float moments = length_squared(own.x) + length_squared(own.y) + length_squared(own.z);
        inverse_moment = std::max(inverse_moment, moments);
        spread = std::max(spread, moments > 0 ? own.inverse_mass / moments : 0);
    }
    for (const Index link : links) {
        if (links_[link].joint == nullptr) return true;
        spread = std::max(spread, summaries_[link].arm_squared);
    }
    const bool has_loops = links.size() + (movable == bodies.size() ? 1 : 0) > movable;
    return has_loops || mass * inverse_mass > max_mass_ratio || mass * spread * inverse_moment > max_inertia_ratio;
}

/// Each layer takes the joints that still fit into unbranched strands. In a woven net those are its threads.
void Articulations::cut_into_strands(std::vector<Index>& links) {
    if (!links.empty()) strand_ends_.resize(mobility_.size());
    for (Index layer = 0; !links.empty(); ++layer) {
        for (const Index link : links) {
            for (const Index body : {links_[link].a, links_[link].b}) sets_.isolate(body), strand_ends_[body] = {};
        }
        layer_.clear();
        std::erase_if(links, [&](Index index) {
            // A link to an immovable body has only one end that counts.
            const Index a = is_movable(links_[index].a) ? links_[index].a : links_[index].b;
            const Index b = is_movable(links_[index].b) ? links_[index].b : a;
            const Index root_a = sets_.root(a), root_b = sets_.root(b);
            const Index length = strand_ends_[root_a].length + (a != b ? strand_ends_[root_b].length : 0) + 1;
            const bool branches = std::max(strand_ends_[a].degree, strand_ends_[b].degree) == 2;
            if (branches || length > longest_strand || (a != b && root_a == root_b)) return false;
            ++strand_ends_[a].degree;
            if (a != b) ++strand_ends_[b].degree;
            sets_.join(a, b);
            strand_ends_[sets_.root(a)].length = length;
            layer_.push_back(index);
            return true;
        });
        for_each_set(layer_, [&](std::span<const Index> strand) { add_articulation(strand, layer, true); });
    }
}

}  // namespace tumble::physics
