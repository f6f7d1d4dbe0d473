#include "server/physics/collide/piece_pairs.hpp"
#include "tests/geometry/samples.hpp"

namespace tumble::physics {
namespace {

/// A shape and its steady motion.
struct MovingShape {
    [[nodiscard]] PlacedShape at(float time) const {
        return {*shape, widen(path.center + path.move_by(time)), turned(rotation, path.spin * time)};
    }

    ShapeRef shape;
    Quat rotation;
    Trajectory path;
};

ShapePair pair_of(const MovingShape& a, const MovingShape& b, float duration) {
    ShapePair pair(a.at(0), b.at(0));
    pair.path_a = a.path, pair.path_b = b.path, pair.duration = duration;
    return pair;
}

/// The least separation at a time, if it is under 5 cm.
float separation_at(const MovingShape& a, const MovingShape& b, float time) {
    float least = 0.05F;
    for_piece_pairs(a.at(time), b.at(time), {}, least, [&](const Convex& of_a, const Convex& of_b) {
        least = std::min(least, exact_separation(of_a, of_b).distance);
    });
    return least;
}

TEST(FirstImpact, OfAThinSpinningPieceOnATurningMeshIsNeitherLateNorFalse) {
    constexpr float half_thickness = 0.005F, duration = 1.0F / 30;
    constexpr int samples = 1500;
    const ShapeRef trough = shape_of(extruded({{-1, 1, 0}, {-1, -1, 0}, {1, -1, 0}, {1, 1, 0}}));
    const Box plate{{0.2F, half_thickness, 0.1F}};
    const std::vector<ShapeRef> thin{shape_of(Cylinder{0.1F, half_thickness}), shape_of(plate),
                                     shape_of(Capsule{{0, -0.3F, 0}, {0, 0.3F, 0}, half_thickness}),
                                     shape_of(Compound{{{plate, {0.3F, 0, 0}}, {plate, {-0.3F, 0, 0}}}})};
    Rng rng(7);
    int hits = 0, misses = 0;
    for (std::size_t round = 0; round < 400; ++round) {
        const MovingShape mesh{trough, {}, {.spin = rng.direction() * rng.between(0, 30)}};
        const MovingShape piece{
            thin[round % thin.size()],
            rng.rotation(),
            {rng.within(0.7F), rng.direction() * rng.between(0, 50), {0, -10, 0}, rng.direction() * 30}};
        if (separation_at(mesh, piece, 0) < 0.002F) continue;
        const std::optional<float> time =
            first_impact(round % 8 < 4 ? pair_of(mesh, piece, duration) : pair_of(piece, mesh, duration), 0, 0);
        ++(time ? hits : misses);
        float least = 0;
        for (int i = 0; i < samples; ++i) {
            least =
                std::min(least, separation_at(mesh, piece, time.value_or(duration) * static_cast<float>(i) / samples));
        }
        EXPECT_GT(least, -half_thickness / 2) << "round " << round;
        EXPECT_NEAR(time ? separation_at(mesh, piece, *time) : 0, 0, touch_distance) << "round " << round;
    }
    EXPECT_GT(hits, 50);
    EXPECT_GT(misses, 50);
}

TEST(Sweep, OfASpinAboutAnAxisOfSymmetryIsNothing) {
    const MovingShape ground{shape_of(Plane{})};
    const Cylinder wheel{0.4F, 0.1F};
    const Quat lean = rotation_by({0.3F, 0.5F, 1});
    for (const ShapeDef& def : std::vector<ShapeDef>{wheel, Capsule{{0, -1, 0}, {0, 1, 0}, 0.2F},
                                                     Compound{{{wheel, {0, 1, 0}}, {wheel, {0, -1, 0}}}}}) {
        const MovingShape rolling{shape_of(def), lean, {.center = {0, 2, 0}, .spin = rotate(lean, Vec3{0, 30, 0})}};
        EXPECT_NEAR(pair_of(ground, rolling, 0.1F).travel(), 0, 1e-5);
        const MovingShape tumbling{shape_of(def), lean, {.center = {0, 2, 0}, .spin = rotate(lean, Vec3{1, 0, 0})}};
        EXPECT_GE(pair_of(ground, tumbling, 0.1F).travel(), 0.04F);
    }
}

}  // namespace
}  // namespace tumble::physics
