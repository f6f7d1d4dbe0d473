#include "server/physics/solver/overlap_solver.hpp"

#include <algorithm>

namespace tumble::physics {
namespace {

constexpr float harmless_overlap = 5e-4F;  // m
constexpr int passes = 8;

/// A generous bound on how far a manifold's load compresses its springs, m.
float allowed_overlap(const Link<Manifold>& link, std::span<const Mobility> bodies, float frequency) {
    constexpr float corner_factor = 8;  // A corner gives way more easily than a centre of mass.
    const float inverse_mass = bodies[link.a].inverse_mass + bodies[link.b].inverse_mass;
    return harmless_overlap +
           corner_factor * inverse_mass * std::ranges::max(link.constraint->forces) / (frequency * frequency);
}

}  // namespace

void OverlapSolver::resolve(Workers& workers, std::span<const Springs> all, std::span<const Mobility> bodies,
                            float duration) {
    rows_.clear();
    reserve_with_slack(corrections_, bodies.size()), reserve_with_slack(corrected_, bodies.size());
    corrections_.assign(bodies.size(), {});
    corrected_.assign(bodies.size(), false);
    for (const Springs& springs : all) add_deep_rows(workers, springs, bodies, duration);
    if (rows_.empty()) return;

    // Keep corrections from pushing a body into a static or kinematic one. These rows are solved last, so they take
    // priority.
    for (const auto& [links, frequency] : all) {
        for (const Link<Manifold>& link : links) {
            if ((corrected_[link.a] && bodies[link.b].movable == 0) ||
                (corrected_[link.b] && bodies[link.a].movable == 0)) {
                add_rows(link, bodies, allowed_overlap(link, bodies, frequency), 0);
            }
        }
    }

    for (int pass = 0; pass < passes; ++pass) {
        for (Row& row : rows_) {
            Twist &a = corrections_[row.a], &b = corrections_[row.b];
            const float grown =
                dot(b.linear - a.linear, row.normal) + dot(b.angular, row.lever_b) - dot(a.angular, row.lever_a);
            const float added = std::max(row.mass * (row.wanted - grown), -row.total);
            row.total += added;
            a.linear -= bodies[row.a].free_part(row.normal) * (added * bodies[row.a].inverse_mass);
            b.linear += bodies[row.b].free_part(row.normal) * (added * bodies[row.b].inverse_mass);
            a.angular -= row.lever_a * added;
            b.angular += row.lever_b * added;
        }
    }
}

void OverlapSolver::add_deep_rows(Workers& workers, const Springs& springs, std::span<const Mobility> bodies,
                                  float duration) {
    const std::span<const Link<Manifold>> links = springs.links;
    const float frequency = springs.frequency;
    const auto find_deep = [&](std::size_t begin, std::size_t end, std::vector<Link<Manifold>>& deep) {
        for (std::size_t i = begin; i < end; ++i) {
            constexpr std::size_t prefetch_distance = 12;
            if (i + prefetch_distance < end) prefetch(*links[i + prefetch_distance].constraint);
            const float depth = -links[i].constraint->min_separation - harmless_overlap;
            if (depth > allowed_overlap(links[i], bodies, frequency)) deep.push_back(links[i]);
        }
    };
    for (const std::vector<Link<Manifold>>& deep : deep_.fill(workers, links.size(), 1024, find_deep)) {
        for (const Link<Manifold>& link : deep) {
            add_rows(link, bodies, allowed_overlap(link, bodies, frequency), max_push_speed * duration);
            corrected_[link.a] = bodies[link.a].movable != 0, corrected_[link.b] = bodies[link.b].movable != 0;
        }
    }
}

void OverlapSolver::add_rows(const Link<Manifold>& link, std::span<const Mobility> bodies, float allowed, float most) {
    Manifold& manifold = *link.constraint;
    const Mobility &a = bodies[link.a], &b = bodies[link.b];
    for (std::size_t i = 0; i < manifold.size(); ++i) {
        const Vec3 lever_a = a.matrix() * cross(manifold.points[i] - manifold.center_a, manifold.normal) * a.movable;
        const Vec3 lever_b = b.matrix() * cross(manifold.points[i] - manifold.center_b, manifold.normal) * b.movable;
        const auto linear = [&](const Mobility& body) {
            return body.inverse_mass * (body.position_locks > 0 ? length_squared(body.free_part(manifold.normal)) : 1);
        };
        const float response = linear(a) + linear(b) + length_squared(lever_a) + length_squared(lever_b);
        // Locks may let neither body move this way.
        const float least = std::min(a.inverse_mass, b.inverse_mass);
        const float mass = response > 1e-4F * (least > 0 ? least : a.inverse_mass + b.inverse_mass) ? 1 / response : 0;
        rows_.push_back({link.a, link.b, manifold.normal, lever_a, lever_b, mass,
                         std::min(-manifold.separations[i] - allowed, most)});
        manifold.separations[i] = std::max(manifold.separations[i], -allowed);
    }
    manifold.min_separation = std::max(manifold.min_separation, -allowed);
}

}  // namespace tumble::physics
