#pragma once

#include <vector>

#include "server/physics/solver/problem.hpp"
#include "server/physics/support/shares.hpp"

namespace tumble::physics {

/// A contact's springs are compressed by the load they bear. Overlap beyond that comes from a spawn, a teleport or a
/// missed impact, and springs would turn it into speed. This hides it from them and works it off by moving bodies.
class Overlaps {
public:
    /// `frequency` is that of the springs, rad/s.
    void resolve(Workers& workers, std::span<const Link<Manifold>> links, std::span<const Mobility> bodies,
                 float frequency, float duration);

    [[nodiscard]] const Twist& shove(Index body) const { return shoves_[body]; }

private:
    struct Row {
        Index a, b;
        Vec3 normal, lever_a, lever_b;
        float mass;
        float wanted;  ///< The least that the gap should grow, m.
        float total = 0;
    };

    void add_rows(const Link<Manifold>& link, std::span<const Mobility> bodies, float allowed, float most);

    Shares<std::vector<Link<Manifold>>> deep_;
    std::vector<Row> rows_;
    std::vector<Twist> shoves_;
    std::vector<bool> shoved_;
};

/// Whether a shove moves a body of this bounding radius enough to keep it awake. One that is wedged gets next to none.
inline bool is_working_free(Vec3 move, Vec3 turn, float radius, float duration) {
    constexpr float least_speed = 0.03F;  // m/s
    return length(move) + length(turn) * radius > least_speed * duration;
}

}  // namespace tumble::physics
