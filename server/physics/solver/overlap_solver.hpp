#pragma once

#include <vector>

#include "server/physics/solver/problem.hpp"
#include "server/physics/support/job_results.hpp"

namespace tumble::physics {

/// Resolves deep overlap by position correction. A contact's springs are compressed by the load that they bear. Overlap
/// beyond that comes from a spawn, a teleport or a missed impact, and the springs would turn it into speed. So this
/// hides it from them, and moves the bodies apart directly.
class OverlapSolver {
public:
    /// Contacts whose springs have one frequency, rad/s.
    struct Springs {
        std::span<const Link<Manifold>> links;
        float frequency;
    };

    void resolve(Workers& workers, std::span<const Springs> all, std::span<const Mobility> bodies, float duration);

    [[nodiscard]] const Twist& correction(Index body) const { return corrections_[body]; }

private:
    struct Row {
        Index a, b;
        Vec3 normal, lever_a, lever_b;
        float mass;
        float wanted;  ///< The minimum increase in separation, m.
        float total = 0;
    };

    void add_deep_rows(Workers& workers, const Springs& springs, std::span<const Mobility> bodies, float duration);
    void add_rows(const Link<Manifold>& link, std::span<const Mobility> bodies, float allowed, float most);

    JobResults<std::vector<Link<Manifold>>> deep_;
    std::vector<Row> rows_;
    std::vector<Twist> corrections_;
    std::vector<bool> corrected_;
};

/// Whether a position correction moves a body of this bounding radius enough to keep it awake. A wedged body hardly
/// moves, and may sleep.
inline bool is_depenetrating(Vec3 move, Vec3 turn, float radius, float duration) {
    constexpr float min_speed = 0.03F;  // m/s
    return length(move) + length(turn) * radius > min_speed * duration;
}

}  // namespace tumble::physics
